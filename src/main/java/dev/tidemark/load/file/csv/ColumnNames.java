package dev.tidemark.load.file.csv;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Matches headings to the columns that are known: the target's, and those under {@code types}. */
public final class ColumnNames {
    private static final int LONGEST_BYTES = 63;
    private static final Pattern MARGINS = Pattern.compile("^[\\s\\h\\p{Cf}]++|(?<![\\s\\h\\p{Cf}])[\\s\\h\\p{Cf}]++$");
    private static final Pattern OTHER = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]");

    private final Map<String, String> exact;
    private final Map<String, String> loose;

    public ColumnNames(Collection<String> known) {
        exact = index(known, ColumnNames::of);
        loose = index(known, name -> words(of(name)));
    }

    /** Where two columns come to one key, only one that is spelled as the key has it. */
    private static Map<String, String> index(Collection<String> known, UnaryOperator<String> key) {
        Map<String, String> index = new HashMap<>();
        known.stream().distinct().collect(Collectors.groupingBy(key)).forEach((spelled, columns) -> {
            if (columns.size() == 1 || columns.contains(spelled)) {
                index.put(spelled, columns.size() == 1 ? columns.get(0) : spelled);
            }
        });
        return index;
    }

    /** A heading as a new column's name: in lower case, with other characters than letters and digits as {@code _}. */
    public static String of(String heading) {
        String lower = MARGINS.matcher(heading).replaceAll("").toLowerCase(Locale.ROOT);
        var name = CharBuffer.wrap(
                OTHER.matcher(Normalizer.normalize(lower, Normalizer.Form.NFC)).replaceAll("_"));
        StandardCharsets.UTF_8.newEncoder().encode(name, ByteBuffer.allocate(LONGEST_BYTES), true);
        return name.flip().toString();
    }

    /** The known column of a heading. {@code Price (EUR)} also finds {@code price_eur}. */
    public Optional<String> find(String heading) {
        String name = of(heading);
        return Optional.ofNullable(exact.getOrDefault(name, loose.get(words(name))));
    }

    private static String words(String name) {
        String words = name.replaceAll("_+", " ").strip().replace(' ', '_');
        return words.isEmpty() ? name : words;
    }
}

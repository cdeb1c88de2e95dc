package dev.tidemark.job.init;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Hands out names that need no quotes in YAML, a shell or SQL, each once. */
final class Names {
    /** Leaves room in PostgreSQL's 63 bytes for a number. */
    private static final int LONGEST = 58;

    private final Set<String> taken;

    Names(Collection<String> taken) {
        this.taken = new HashSet<>(taken);
    }

    /** {@code Order Items} and {@code OrderItems} become {@code order_items}. */
    static String plain(String name) {
        String plain = name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", "_")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}_]+", "_")
                .replaceAll("^_+|_+$", "")
                .replaceFirst("^(?!\\p{L})|^(?=pg_)", "t_");
        while (plain.getBytes(StandardCharsets.UTF_8).length > LONGEST) {
            plain = plain.substring(0, plain.offsetByCodePoints(plain.length(), -1));
        }
        return plain;
    }

    String take(String name) {
        return take(name, free -> true);
    }

    String take(String name, Predicate<String> fits) {
        String plain = plain(name);
        String free = plain;
        for (int number = 2; !fits.test(free) || !taken.add(free); number++) {
            free = plain + "_" + number;
        }
        return free;
    }
}

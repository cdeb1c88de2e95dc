package dev.tidemark.load.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.Misuse;
import dev.tidemark.database.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Seeded random input for everything that Tidemark parses itself. */
class ReadingPropertiesTest {
    private static final int SCALE = Integer.getInteger("tidemark.fuzz", 1);
    private static final List<String> ENDS = List.of("\n", "\r\n", "\r", "\r\r\n");
    private static final List<String> BITS = List.of(
            "a",
            "Bc",
            "7",
            "1.5",
            " ",
            ",",
            ";",
            "\t",
            "|",
            "\"",
            "\n",
            "\r\n",
            "\\",
            "\\.",
            "#",
            ":",
            "\u00E9",
            "\uD83D\uDE00");

    private final Random random = new Random(20250403);

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String some(List<String> bits, int most) {
        return IntStream.range(0, random.nextInt(most + 1))
                .mapToObj(n -> any(bits))
                .collect(Collectors.joining());
    }

    private static CsvSettings settings(Character decimal, DatePattern dates) {
        return new CsvSettings(UTF_8, null, null, decimal, dates, ZoneId.of("UTC"));
    }

    @Test
    void anyTableComesBackHoweverItIsSavedAndAFaultInItIsPlaced() {
        for (int round = 0; round < 150 * SCALE; round++) {
            String separator = any(List.of(",", ";", "\t", "|"));
            String end = any(ENDS);
            int width = 2 + random.nextInt(4);
            List<List<String>> table = new ArrayList<>();
            table.add(IntStream.range(0, width).mapToObj(n -> "c" + n).toList());
            var text = new StringBuilder(any(List.of("", "\uFEFF")))
                    .append(any(List.of("", end, "Title" + end, "Title" + separator.repeat(width - 1) + end + end)))
                    .append(String.join(separator, table.get(0)))
                    .append(end);
            for (int rows = random.nextInt(6); rows > 0; rows--) {
                List<String> row = new ArrayList<>(List.of(String.valueOf(rows)));
                while (row.size() < width) {
                    row.add(random.nextInt(4) == 0 ? null : some(BITS, 4));
                }
                table.add(row);
                text.append(row.stream().map(value -> field(value, separator)).collect(Collectors.joining(separator)))
                        .append(end.repeat(1 + random.nextInt(2)));
            }
            assertThat(new Reading().table(text.toString().getBytes(UTF_8)))
                    .as("%s", text)
                    .isEqualTo(table);

            int line = text.toString().split("\r*\n|\r", -1).length;
            String spoiled = text + "99999" + separator.repeat(width - 1);
            assertThatThrownBy(() -> new Reading().type("c0", "smallint").of(spoiled), "%s", spoiled)
                    .hasMessageStartingWith("line " + line + ", column c0, value '99999'");
        }
    }

    private String field(String value, String separator) {
        if (value == null) {
            return "";
        }
        boolean needsQuotes = value.isEmpty() || value.contains(separator) || value.matches("(?s).*[\"\r\n].*");
        return needsQuotes || random.nextBoolean() ? '"' + value.replace("\"", "\"\"") + '"' : value;
    }

    @Test
    void anyTopOfAFileGivesUsableNamesOrARefusal() {
        List<String> bits = new ArrayList<>(BITS);
        bits.addAll(List.of("\r", "\0", "\uFEFF", "sep=", "\uDC80", "id", "\u0130", "x".repeat(70), ",", "\n"));
        int found = 0;
        for (int round = 0; round < 5000 * SCALE; round++) {
            String top = some(bits, 25);
            try {
                Header header = HeaderSearch.find(
                        top, settings(null, null), new ColumnNames(round % 2 == 0 ? List.of() : List.of("id")));
                assertThat(header.columns())
                        .as("%s", top)
                        .isNotEmpty()
                        .doesNotHaveDuplicates()
                        .allMatch(name -> name.matches("[\\p{L}\\p{M}\\p{N}_]+") && name.getBytes(UTF_8).length <= 63);
                found++;
            } catch (BadFile refusal) {
                assertThat(refusal.getMessage()).doesNotContainPattern("\\p{Cc}");
            }
        }
        assertThat(found).isGreaterThan(1000);
    }

    @Test
    void aDamagedFileIsLoadedOrRefusedWithItsLine() {
        byte[] clean = "id,note,at\n1,\"a, b\",2025-04-03\n2,\"c\nd\",2025-04-04\n3,,\n".getBytes(UTF_8);
        byte[] noise = {'"', ',', '\n', '\r', ' ', 0, (byte) 0xE9, '\\', ';', '-'};
        int refused = 0;
        for (int round = 0; round < 300 * SCALE; round++) {
            byte[] bytes = clean.clone();
            for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
                bytes[random.nextInt(bytes.length)] = noise[random.nextInt(noise.length)];
            }
            try {
                new Reading().type("id", "integer").type("at", "date").of(bytes);
            } catch (BadFile refusal) {
                assertThat(refusal.getMessage())
                        .as("%s", new String(bytes, UTF_8))
                        .matches("line [1-8][,:].*");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(100);
    }

    @Test
    void aNumberIsReadAsItsLocaleWritesIt() {
        List<Locale> locales = List.of(Locale.US, Locale.GERMANY, Locale.FRANCE, Locale.forLanguageTag("de-CH"));
        for (int round = 0; round < 3000 * SCALE; round++) {
            var number = new BigDecimal(BigInteger.valueOf(random.nextLong() >> random.nextInt(64)), random.nextInt(5));
            var symbols = DecimalFormatSymbols.getInstance(any(locales));
            var format = new DecimalFormat(any(List.of("#,##0", "0")), symbols);
            format.setMinimumFractionDigits(number.scale());
            String typed = format.format(number);
            ValueReader values =
                    ValueReader.of(Column.of("v", "numeric"), settings(symbols.getDecimalSeparator(), null));
            assertThat(new BigDecimal(values.read(typed))).as(typed).isEqualTo(number);
        }
    }

    @Test
    void aTimeIsReadAsItsFormatWritesIt() {
        List<String> formats =
                List.of("dd/MM/yyyy HH:mm:ss", "M/d/yyyy h:mm:ss a", "yyyyMMddHHmmss", "d MMM yyyy H:mm:ss");
        for (int round = 0; round < 500 * SCALE; round++) {
            String format = any(formats);
            LocalDateTime time = LocalDateTime.of(1900, 1, 1, 0, 0).plusSeconds(random.nextLong(6_000_000_000L));
            String typed = DateTimeFormatter.ofPattern(format, Locale.US).format(time);
            ValueReader values = ValueReader.of(
                    Column.of("v", "timestamp without time zone"), settings(null, DatePattern.parse(format)));
            assertThat(LocalDateTime.parse(values.read(typed).replace(' ', 'T')))
                    .as(typed)
                    .isEqualTo(time);
        }
    }

    @Test
    void noiseInAValueOrAFormatIsRefusedInWords() {
        List<String> bits =
                List.of("2025", "-", "04", "3", "/", " ", "T", ":", "25", ".", ",", "e", "+", "Z", "PM", "000");
        List<String> letters = List.of(
                "dd", "MM", "yyyy", "20yy", "/", " ", "HH", "mi", "'", "[", "]", "a", "X", "\0", "$", "\\", "p");
        List<String> types =
                List.of("integer", "numeric", "date", "timestamp with time zone", "time without time zone");
        for (int round = 0; round < 10_000 * SCALE; round++) {
            try {
                DatePattern dates = round % 4 == 0 ? DatePattern.parse(some(letters, 7)) : null;
                ValueReader.of(Column.of("v", any(types)), settings(round % 3 == 0 ? ',' : null, dates))
                        .read(any(List.of("", "2025-04-03")) + some(bits, 7));
            } catch (BadValue | Misuse refusal) {
                assertThat(refusal.getMessage()).endsWith(".");
            }
        }
    }
}

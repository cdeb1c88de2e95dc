package dev.tidemark.load.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any rows of any common type survive capture, backup and restore, and no text opens as a formula. */
class ExactnessTest extends Receivables {
    private static final List<String> AWKWARD = List.of(
            "", " ", "\n", "\r\n", "\r", "\t", "\"", "\"\"", ",", ";", "\\", "\\.", "\n\\.\n", "\\N", "NULL", "=1+1",
            "'x", "'", "-5", "+", "@", "größe", "😀", "\uFEFF", "\uFF1D", "a");

    private record Type(String name, boolean number, Function<Random, String> value) {}

    private static final List<Type> TYPES = List.of(
            number("smallint", r -> "" + (short) r.nextInt()),
            number("integer", r -> "" + r.nextInt()),
            number("bigint", r -> "" + r.nextLong()),
            number(
                    "numeric",
                    r -> or(r, decimal(r, 126, r.nextInt(40)), "NaN", "-Infinity", "1.0", "1.00", "9".repeat(38))),
            number("numeric(38,10)", r -> decimal(r, 126, 10)),
            number("real", r -> or(r, "" + Float.intBitsToFloat(r.nextInt()), "-0", "-Infinity")),
            number("double precision", r -> or(r, "" + Double.longBitsToDouble(r.nextLong()), "-0", "NaN", "4.9e-324")),
            other("money", r -> decimal(r, 50, 2)),
            other("boolean", r -> "" + r.nextBoolean()),
            other("text", ExactnessTest::text),
            other("varchar(50)", ExactnessTest::text),
            other("char(24)", ExactnessTest::text),
            other("name", ExactnessTest::text),
            other("bytea", r -> "\\x" + HexFormat.of().formatHex(new BigInteger(r.nextInt(200), r).toByteArray())),
            other("uuid", r -> new UUID(r.nextLong(), r.nextLong()).toString()),
            other("date", r -> or(r, date(r), "-infinity", "0044-03-15 BC", "12024-01-01")),
            other("time", r -> or(r, time(r), "24:00")),
            other("timetz", r -> time(r) + "-03:30"),
            other("timestamp", r -> or(r, date(r) + " " + time(r), "2024-03-10 02:30", "infinity")),
            other(
                    "timestamptz",
                    r -> or(
                            r,
                            date(r) + " " + time(r) + "+05:45",
                            "2024-11-03 05:30Z",
                            "1850-01-01 00:00Z",
                            "-infinity")),
            other(
                    "interval",
                    r -> "%s mons %s days %s microseconds"
                            .formatted(r.nextInt(-99, 99), r.nextInt(-99, 99), r.nextInt())),
            other(
                    "json",
                    r -> or(r, "{\"b\":  " + decimal(r, 70, 3) + ",\r\n \"b\": \"\\\"\"}", "-1", "\"=A1\"", "null")),
            other("jsonb", r -> or(r, "[" + decimal(r, 70, 3) + ", {\"é\": null}]", "-1.50", "\"\"")),
            other("xml", r -> or(r, "<a b=\"" + r.nextInt() + "\">x,\n&amp;</a>", "=1+1")),
            other("inet", r -> or(r, "10.0." + r.nextInt(256) + ".1/16", "::1")),
            other("macaddr", r -> "08:00:2b:01:02:0" + r.nextInt(10)),
            other("varbit", r -> or(r, Long.toBinaryString(r.nextLong()), "")),
            other("point", r -> "(" + r.nextGaussian() + "," + r.nextDouble() + ")"),
            other("tsvector", r -> or(r, "w" + r.nextInt(99) + " 'it''s':2", "")),
            other("tstzrange", r -> or(r, "[" + date(r) + " " + time(r) + "Z,)", "empty")),
            other("int4multirange", r -> "{[-9," + r.nextInt(9) + "), [20,30)}"),
            other("integer[]", r -> or(r, "{{" + r.nextInt() + ",NULL},{1,2}}", "{}", "[-2:-1]={1,2}")),
            other("text[]", r -> "{NULL,\"" + text(r).replace("\\", "\\\\").replace("\"", "\\\"") + "\"}"),
            other("mood", r -> or(r, "-sad", "ok, \"fine\"")),
            other("mood[]", r -> "{-sad,NULL}"),
            other("pair", r -> "(" + r.nextInt() + ",\"a \"\"b\")"),
            number("price", r -> decimal(r, 20, 2)));

    private static Type number(String name, Function<Random, String> value) {
        return new Type(name, true, value);
    }

    private static Type other(String name, Function<Random, String> value) {
        return new Type(name, false, value);
    }

    private static String or(Random random, String usual, String... edges) {
        return random.nextBoolean() ? usual : edges[random.nextInt(edges.length)];
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(1, 5), 0, AWKWARD.size())
                .mapToObj(AWKWARD::get)
                .collect(joining());
    }

    private static String decimal(Random random, int bits, int scale) {
        return (random.nextBoolean() ? "-" : "") + new BigDecimal(new BigInteger(bits, random), scale).toPlainString();
    }

    private static String date(Random random) {
        return LocalDate.ofEpochDay(random.nextInt(-700_000, 2_000_000)).toString();
    }

    private static String time(Random random) {
        return LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1000).toString();
    }

    private static String quoted(String text, String quote) {
        return quote + text.replace(quote, quote + quote) + quote;
    }

    /** Seed 0 has one text column, where a row can be empty or a lone {@code \.}; the others have every type, shuffled. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void anyRowsSurvive(int seed) throws IOException {
        var random = new Random(seed);
        boolean compress = seed % 2 == 1;
        boolean verbatim = seed >= 3;
        List<Type> types = new ArrayList<>(seed == 0 ? List.of(other("text", ExactnessTest::text)) : TYPES);
        Collections.shuffle(types, random);
        String ownTypes = "create type mood as enum ('-sad', 'ok, \"fine\"'); create type pair as (n int, t text);";
        source.execute("drop table receivable; create domain price as numeric(9,2);" + ownTypes);
        if (seed == 2) {
            warehouse.execute(ownTypes);
        }
        source.execute(IntStream.range(0, types.size())
                .mapToObj(i -> quoted(text(random) + "?" + i, "\"") + " "
                        + types.get(i).name())
                .collect(joining(", ", "create table receivable (", ")")));
        source.execute(Stream.generate(() -> types.stream()
                        .map(type -> random.nextInt(8) == 0
                                ? "null"
                                : quoted(type.value().apply(random), "'"))
                        .collect(joining(", ", "(", ")")))
                .limit(300)
                .collect(joining(", ", "insert into receivable values ", "")));
        declare(
                "zone: America/New_York",
                "backup: {folder: backups, compress: %s, verbatim: %s}".formatted(compress, verbatim));
        nights("2024-09-02");
        String shape =
                "select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = 'snap.open_ar'::regclass and attnum > 0 order by attnum";
        List<String> columns = warehouse.rows(shape);
        List<String> posted = warehouse.content("snap.open_ar");

        loseTheWarehouse();
        declare("zone: Asia/Kathmandu", BACKUP);
        tidemark("restore", "open_ar", "backups");

        assertThat(warehouse.rows(shape)).isEqualTo(columns);
        assertThat(warehouse.content("snap.open_ar")).isEqualTo(posted);
        String own = warehouse.value("select string_agg(quote_ident(attname), ',' order by attnum) from pg_attribute"
                + " where attrelid = 'snap.open_ar'::regclass and attnum > 0 and attname !~ '^tm_'");
        assertEqual("receivable", "(select " + own + " from snap.open_ar)");
        tidemark("verify", "open_ar");
        // In another order, the rows are compared one by one.
        warehouse.execute("update snap.open_ar set tm_run_id = tm_run_id where ctid < '(0,2)'");
        tidemark("verify", "open_ar");
        if (!verbatim) {
            assertNoFormula(types, compress);
        }
    }

    /** Reads the file with a CSV parser that is not Tidemark's. */
    private void assertNoFormula(List<Type> types, boolean compressed) throws IOException {
        try (InputStream stored = Files.newInputStream(file("2024-09-01", compressed ? ".csv.gz" : ".csv"));
                var text = new InputStreamReader(compressed ? new GZIPInputStream(stored) : stored, UTF_8)) {
            assertThat(text.read()).isEqualTo(0xFEFF);
            List<CSVRecord> records = CSVFormat.RFC4180.parse(text).getRecords();
            assertThat(records).hasSize(301).allMatch(row -> row.size() == types.size() + 3);
            for (CSVRecord row : records) {
                for (int i = 0; i < types.size(); i++) {
                    boolean number = types.get(i).number() && row.getRecordNumber() > 1;
                    assertThat(row.get(i)).doesNotMatch(number ? "'.*" : "(?s) *[-=+@\t\r\n\uFF1D].*");
                }
            }
        }
    }
}

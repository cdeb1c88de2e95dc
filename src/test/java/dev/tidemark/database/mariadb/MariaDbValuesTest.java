package dev.tidemark.database.mariadb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tidemark.testing.MariaDbScenario;
import dev.tidemark.testing.MariaDbServer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MariaDbValuesTest extends MariaDbScenario {
    /** A column, what it is given, and the type and the text that must arrive. */
    private record Case(String declared, String given, String type, String arrives) {}

    private void assertArrive(Case... cases) {
        List<String> columns = new ArrayList<>();
        for (int i = 0; i < cases.length; i++) {
            columns.add("c" + i + " " + cases[i].declared + " null");
        }
        shop.execute("create table item (id int primary key, " + String.join(", ", columns) + ")");
        shop.execute("insert into item (id) values (1), (2)");
        for (int i = 0; i < cases.length; i++) {
            shop.execute("update item set c" + i + " = " + cases[i].given + " where id = 1");
        }
        load("kind: mirror, table: item");

        tidemark("run", "items");

        List<String> expected = new ArrayList<>();
        List<String> found = new ArrayList<>();
        for (int i = 0; i < cases.length; i++) {
            expected.add(cases[i].declared + ": " + cases[i].type + " [" + cases[i].arrives + ", null]");
            found.add(cases[i].declared + ": "
                    + warehouse.value("select format_type(atttypid, atttypmod) from pg_attribute"
                            + " where attrelid = 'dw.item'::regclass and attname = 'c" + i + "'")
                    + " " + warehouse.rows("select c" + i + "::text from dw.item order by id"));
        }
        assertThat(found).containsExactlyElementsOf(expected);
        List<String> written = warehouse.versions("dw.item");
        tidemark("run", "items");
        assertThat(warehouse.versions("dw.item")).isEqualTo(written);
    }

    @Test
    void numbersArriveExactly() {
        String widest = "-" + "9".repeat(35) + "." + "1".repeat(30);
        assertArrive(
                new Case("tinyint(1)", "2", "smallint", "2"),
                new Case("tinyint unsigned", "255", "smallint", "255"),
                new Case("smallint", "-32768", "smallint", "-32768"),
                new Case("smallint unsigned", "65535", "integer", "65535"),
                new Case("mediumint unsigned", "16777215", "integer", "16777215"),
                new Case("int", "-2147483648", "integer", "-2147483648"),
                new Case("int unsigned", "4294967295", "bigint", "4294967295"),
                new Case("int(8) zerofill", "42", "bigint", "42"),
                new Case("bigint", "-9223372036854775808", "bigint", "-9223372036854775808"),
                new Case("bigint unsigned", "18446744073709551615", "numeric(20,0)", "18446744073709551615"),
                new Case("decimal(10,2)", "1.5", "numeric(10,2)", "1.50"),
                new Case("decimal(4,4) unsigned", "0.9999", "numeric(4,4)", "0.9999"),
                new Case("decimal(65,30)", widest, "numeric(65,30)", widest),
                new Case("float", "1.2345678", "real", "1.2345678"),
                new Case("float", "16777216", "real", "1.6777216e+07"),
                new Case("float(7,2)", "19.99", "real", "19.99"),
                new Case("double", "0.1e0 + 0.2e0", "double precision", "0.30000000000000004"),
                new Case("double", "-1.7976931348623157e308", "double precision", "-1.7976931348623157e+308"),
                new Case("bit(1)", "1", "boolean", "true"),
                new Case("bit(5)", "b'00101'", "bit varying(5)", "00101"),
                new Case("bit(64)", "~1", "bit varying(64)", "1".repeat(63) + "0"));
    }

    @Test
    void timesArriveExactlyAndZeroDatesAsNull() {
        String local = "timestamp without time zone";
        String moment = "timestamp with time zone";
        assertArrive(
                new Case("date", "'1000-01-01'", "date", "1000-01-01"),
                new Case("date", "'2024-02-29'", "date", "2024-02-29"),
                new Case("date", "'0000-00-00'", "date", "null"),
                new Case("datetime(6)", "'2024-03-10 02:30:00.000001'", local, "2024-03-10 02:30:00.000001"),
                new Case("datetime", "'9999-12-31 23:59:59'", local, "9999-12-31 23:59:59"),
                new Case("datetime(6)", "'0000-00-00 00:00:00'", local, "null"),
                new Case("timestamp(6)", "'2024-11-03 06:30:00.999999'", moment, "2024-11-03 06:30:00.999999+00"),
                new Case("timestamp", "'0000-00-00 00:00:00'", moment, "null"),
                new Case("time", "'838:59:59'", "interval", "838:59:59"),
                new Case("time(6)", "'-00:00:01.000001'", "interval", "-00:00:01.000001"),
                new Case("year", "2155", "smallint", "2155"));
    }

    @Test
    void textAndBytesArriveExactly() {
        assertArrive(
                new Case("varchar(20)", "' größe 😀 '", "character varying(20)", " größe 😀 "),
                new Case("varchar(3)", "''", "character varying(3)", ""),
                new Case("varchar(4) character set latin1", "'€ÿäß'", "character varying(4)", "€ÿäß"),
                new Case("varchar(4) collate utf8mb4_bin", "'aA'", "character varying(4)", "aA"),
                new Case("char(5)", "'ab'", "character varying(5)", "ab"),
                new Case("text", "'a\\tb\\r\\n\\\\.\\n\\\\N'", "text", "a\tb\r\n\\.\n\\N"),
                new Case("tinytext", "'NULL'", "text", "NULL"),
                new Case("longtext collate utf8mb4_bin", "'ü'", "text", "ü"),
                new Case("enum('new', 'größer')", "'größer'", "character varying(6)", "größer"),
                new Case("set('a', 'b', 'c')", "'c,a'", "character varying(5)", "a,c"),
                new Case("json", "'{\"a\": [1.5, \"ü\\\\n\"]}'", "json", "{\"a\": [1.5, \"ü\\n\"]}"),
                new Case("binary(4)", "x'00ff'", "bytea", "\\x00ff0000"),
                new Case("varbinary(4)", "''", "bytea", "\\x"),
                new Case("longblob", "x'5c0a0009ff'", "bytea", "\\x5c0a0009ff"),
                new Case("point", "point(0, 0)", "bytea", "\\x000000000101000000" + "0".repeat(32)));
    }

    @Test
    void theTypesThatOnlyMariaDbHasArrive() {
        assumeFalse(MariaDbServer.isMySql());
        String id = "123e4567-e89b-12d3-a456-426614174000";
        assertArrive(
                new Case("uuid", "'" + id + "'", "uuid", id),
                new Case("inet6", "'2001:db8::1'", "character varying(39)", "2001:db8::1"),
                new Case("json", "'{\"b\": 1.50,  \"b\": 2}'", "json", "{\"b\": 1.50,  \"b\": 2}"));
    }

    @Test
    void randomValuesArriveBitForBit() {
        var random = new Random(7);
        int[] alphabet = "\\\t\n\r.Nx'\" é😀\u001a\b".codePoints().toArray();
        List<String> rows = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int id = 0; id < 500; id++) {
            var text = new StringBuilder();
            random.ints(random.nextInt(400), 0, alphabet.length).forEach(at -> text.appendCodePoint(alphabet[at]));
            byte[] bytes = new byte[random.nextInt(400)];
            random.nextBytes(bytes);
            float single = Float.intBitsToFloat(random.nextInt(1, 0x7f800000));
            double twice = -Double.longBitsToDouble(random.nextLong(1, 0x7ff0000000000000L));
            var hex = HexFormat.of();
            rows.add("(%d, x'%s', x'%s', '%s', '%s')"
                    .formatted(
                            id,
                            hex.formatHex(text.toString().getBytes(StandardCharsets.UTF_8)),
                            hex.formatHex(bytes),
                            (double) single,
                            twice));
            expected.add(text + "|\\x" + hex.formatHex(bytes) + "|\\x" + hex.toHexDigits(Float.floatToIntBits(single))
                    + "|\\x" + hex.toHexDigits(Double.doubleToLongBits(twice)));
        }
        shop.execute("create table item (id int primary key, t text, b blob, f float, d double)");
        shop.execute("insert into item values " + String.join(", ", rows));
        load("kind: mirror, table: item");

        tidemark("run", "items");

        assertThat(warehouse.rows(
                        "select t, b::text, float4send(f)::text, float8send(d)::text from dw.item order by id"))
                .isEqualTo(expected);
    }

    @Test
    void aNulInTextStopsTheBatchAndTheAdviceWorks() {
        shop.execute(
                "create table item (id int primary key, note text); insert into item values (1, 'a'), (7, 'b\\0c')");
        load("kind: mirror, table: item");

        assertThat(fails("run", "items")).contains("\"id\" is '7'", "NUL", "replace(\"note\", char(0), '')");
        assertThat(warehouse.count("dw.item")).isZero();

        load("kind: mirror, key: id, query: \"select id, replace(note, char(0), '') as note from item\"");
        tidemark("run", "items");
        assertThat(warehouse.content("dw.item")).containsExactly("(1,a)", "(7,bc)");
    }

    @Test
    void aDateThatTheCalendarLacksStopsTheBatch() {
        shop.execute("create table item (id int primary key, due datetime)");
        load("kind: mirror, table: item");
        for (String date : List.of("2023-02-29", "2024-05-00", "2024-00-10", "0000-01-01", "0000-00-00 10:00")) {
            shop.execute("replace into item values (3, '" + date + "')");

            assertThat(fails("run", "items")).contains("\"due\" has '" + date, "cast(\"due\" as char)");
        }
    }

    @Test
    void aColumnNameThatPostgresWouldCutIsRefused() {
        shop.execute("create table item (id int primary key, `" + "ü".repeat(32) + "` int)");
        load("kind: mirror, table: item");

        assertThat(fails("run", "items")).contains("too long", "AS");
    }
}

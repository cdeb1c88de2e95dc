package dev.tidemark.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.Misuse;
import dev.tidemark.config.Placeholders;
import dev.tidemark.testing.Db;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestServer;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ParsersFuzzTest {
    private static final String[] AWKWARD =
            "a|B|e|ü|😀| |.|\"|'|\\|$$|$t$|--|/*|*/|(|)|;|:#p|\n|?|@|:|/|&|=|%|+|#".split("\\|");

    private final Fuzz fuzz = new Fuzz(5);

    @Test
    void aTableNameThatIsShownReadsBack() {
        for (int round = 0; round < 5000; round++) {
            var name = new TableName(round % 2 == 0 ? null : fuzz.join(4, AWKWARD), fuzz.join(4, AWKWARD));

            assertThat(TableName.parse(name.toString())).isEqualTo(name);
            assertThat(TableName.parse(name.sql(), false)).isEqualTo(name);
        }
    }

    @Test
    void anyTextIsATableNameInQuotesOrIsRefused() {
        for (int round = 0; round < 5000; round++) {
            try {
                String sql = TableName.parse(fuzz.join(6, AWKWARD)).sql();
                assertThat(TableName.parse(sql).sql()).isEqualTo(sql);
            } catch (Misuse misuse) {
                assertThat(misuse.getMessage()).contains("is not a table's name");
            }
        }
        assertThat(TableName.parse('"' + "a\"\"".repeat(200_000) + '"').name()).hasSize(400_000);
    }

    @Test
    void anyPasswordFromTheEnvironmentArrivesAndIsNeverShown() {
        for (int round = 0; round < 3000; round++) {
            String password = fuzz.join(8, AWKWARD);
            String typed = fuzz.pick(
                    "postgresql://etl:{{env:P}}@db:5432/erp",
                    "postgresql://db:5432/erp?password={{env:P}}&user=etl",
                    "jdbc:mariadb://db:5432/erp?user=etl&password={{env:P}}");

            Address address = Address.parse(new Placeholders(Map.of("P", password)).url(typed));

            assertThat(address.parameters()).isEqualTo(Map.of("user", "etl", "password", password));
            assertThat(address).hasToString("db:5432/erp");
        }
    }

    @Test
    void anAddressWithAnUnescapedPasswordIsReadOrRefusedWithoutShowingIt() {
        for (int round = 0; round < 10_000; round++) {
            String password = fuzz.join(3, AWKWARD) + "hunter" + fuzz.join(3, AWKWARD);
            String url = fuzz.pick("postgresql://etl:%s@db/erp", "jdbc:postgresql://db/erp?user=etl&password=%s")
                    .replace("%s", password);
            String shown;
            try {
                Address address = Address.parse(url);
                shown = address.jdbcUrl("postgresql") + address.parameters().get("user");
            } catch (Misuse misuse) {
                shown = misuse.getMessage();
            }
            assertThat(shown).as(url).doesNotContain("hunter");
        }
    }

    /** The server is the judge of where a quote or a comment ends. */
    @Test
    void sqlMeansWhatItDidAndAPropertyStaysAValue() {
        try (var db = new Db(TestServer.shared().url("postgres"))) {
            for (int round = 0; round < 1000; round++) {
                String text = fuzz.join(6, AWKWARD);
                String value = fuzz.join(6, AWKWARD);
                String literal = fuzz.pick(
                        "'" + text.replace("'", "''") + "'",
                        "E'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'",
                        "$quote$" + text + "$quote$");
                String comment = fuzz.pick("", "-- it's :#q (\n", "/* ' /* ; */ :#q */");
                String sql = "select " + comment + literal + " || (:#p) as " + Quote.name(text)
                        + fuzz.pick("", ";", "; -- x");

                String read = SqlText.parse(sql, Set.of("p")).with(Map.of("p", value));

                assertThat(db.value("select * from (" + read + ") q")).as(sql).isEqualTo(text + value);
            }
        }
    }

    @Test
    void anyTextIsRefusedOrCanStandInBrackets() {
        int read = 0;
        for (int round = 0; round < 20_000; round++) {
            String sql;
            try {
                sql = SqlText.parse(fuzz.join(8, AWKWARD), Set.of("p")).with(Map.of("p", "');--\\"));
            } catch (Misuse misuse) {
                assertThat(misuse.getMessage()).containsPattern("this SQL|unknown property");
                continue;
            }
            read++;
            assertThat(SqlText.parse("(" + sql + ")", Set.of()).with(Map.of())).isEqualTo("(" + sql + ")");
        }
        assertThat(read).isGreaterThan(1000);
    }
}

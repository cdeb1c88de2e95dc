package dev.tidemark.load.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How headers shape the table. */
class ColumnsTest extends FileScenario {
    private List<String> columns() {
        return warehouse.rows("select attname || ' ' || format_type(atttypid, atttypmod) from pg_attribute"
                + " where attrelid = 'stage.person'::regclass and attnum > 0 and not attisdropped order by attnum");
    }

    @Test
    void newColumnsAreTextUnlessTyped() throws IOException {
        declare("types: {User ID: int, score: 'numeric(4,1)'}");
        drop("a.csv", "User ID,Code\n1,007\n");
        drop("b.csv", "code;Score;user_id\nNULL;2.5;2\n");
        run();
        assertThat(columns())
                .containsExactly(
                        "user_id integer", "code text", "tm_run_id bigint", "tm_file text", "score numeric(4,1)");
        assertThat(warehouse.rows("select concat_ws(' ', user_id, code, score) from stage.person order by 1"))
                .containsExactly("1 007", "2 NULL 2.5");
        assertThat(events("schema.changed")).hasSize(1);
        tidemark("verify", "people");
    }

    @Test
    void aFileThatFailsLeavesNoColumnBehind() throws IOException {
        drop("a.csv", "id,junk\nx,y\n");
        drop("b.csv", "id,name\n1,Ann\n");
        drop("c.csv", "id,name,more\nx,Bo,z\n");
        fails("run", "people");
        assertThat(columns()).containsExactly("id integer", "name text", "tm_run_id bigint", "tm_file text");
        assertThat(warehouse.count("pg_index where indrelid = 'stage.person'::regclass"))
                .isEqualTo(1);
    }

    @Test
    void aWrongTypeCanBeMendedAfterTheFirstFileFailed() throws IOException {
        drop("a.csv", "id,name\nA1,Ann\n");
        fails("run", "people");
        declare("types: {id: varchar(5)}");
        Files.move(inbox.resolve("failed/a.csv"), inbox.resolve("a.csv"));
        run();
        assertThat(people()).containsExactly("1 A1 Ann");
    }

    @Test
    void aVanishedColumnFailsTheFileUnlessItIsOptional() throws IOException {
        drop("a.csv", "id,name\n1,Ann\n");
        drop("b.csv", "id\n2\n");
        drop("c.csv", "sku,price\nx,1\n");
        assertThat(fails("run", "people"))
                .contains("lacks the column name", "drop column \"name\"", "c.csv: line 1: the header names no column");

        declare("optional_columns: [Name]");
        Files.move(inbox.resolve("failed/b.csv"), inbox.resolve("b.csv"));
        run();
        assertThat(people()).containsExactly("1 1 Ann", "2 2");
    }

    @Test
    void anExistingTableIsFilledByNameAboveItsOwnRunIds() throws IOException {
        warehouse.execute("""
                create schema stage;
                create table stage.person (tm_file text, "Full Name" text, id bigint, tm_run_id bigint,
                    seen text default 'yes', twice bigint generated always as (id * 2) stored);
                insert into stage.person (id, tm_run_id) values (0, 41)""");
        drop("a.csv", "ID,Unwanted,full name,Twice\n1,x,Ann,9\n");
        run();
        append("done/a.csv", "2,y,Bo,9\n");
        run();
        assertThat(
                        warehouse.rows(
                                "select concat_ws(' ', tm_run_id, id, \"Full Name\", seen, twice) from stage.person order by id"))
                .containsExactly("41 0 yes 0", "42 1 Ann yes 2", "42 2 Bo yes 4");
        assertThat(tidemark("verify", "people").out()).contains("2 rows compared, equal");
    }

    @Test
    void anUnknownTypeIsAFaultOfTheConfiguration() throws IOException {
        declare("types: {id: intger}");
        drop("a.csv", "id\n1\n");
        assertThat(misused("run", "people")).contains("tidemark.yaml:9", "'intger' is not a type");
        assertThat(files()).containsExactly("a.csv");
    }

    @Test
    @Tag("shared")
    void theTaxiZonesLoadAsTheyWereSaved() throws IOException {
        declare("types: {locationid: integer}");
        Path zones = Path.of(System.getProperty("tidemark.shared"), "taxi_zones_new.csv");
        drop("zones.csv", Files.readString(zones));
        run();
        assertThat(warehouse.count("stage.person")).isEqualTo(265);
        assertThat(warehouse.value(
                        "select concat_ws('|', borough, zone, service_zone) from stage.person where locationid = 265"))
                .isEqualTo("N/A|Outside of NYC|N/A");
    }
}

package dev.tidemark.job.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Scenario;
import dev.tidemark.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class InitTest extends Scenario {
    private final Path file = home.resolve("tidemark.yaml");

    private Result init() {
        return tidemark("init", "--source", source.url(), "--warehouse", warehouse.url());
    }

    private String schema() {
        return TestServer.databaseOf(source.url());
    }

    private Map<String, String> kinds() {
        Map<String, String> kinds = new LinkedHashMap<>();
        tidemark("status", "--json")
                .json()
                .get("loads")
                .forEach(load ->
                        kinds.put(load.get("name").asText(), load.get("kind").asText()));
        return kinds;
    }

    private void checkRunAndVerify() {
        tidemark("check");
        tidemark("run", "nightly");
        tidemark("verify", "nightly");
    }

    @Test
    void theStarterRunsAsItIs() {
        tidemark("init", "--warehouse", warehouse.url());

        checkRunAndVerify();
        assertThat(warehouse.count("dim.calendar")).isEqualTo(7305);
    }

    @Test
    @Tag("shared")
    void chinookIsLoadedAndVerified() throws IOException {
        source.execute(Files.readString(Path.of(System.getProperty("tidemark.shared"), "chinook.sql")));

        assertThat(init().out()).contains("0 window loads, 11 mirror loads");
        checkRunAndVerify();

        kinds().keySet().forEach(table -> assertEqual(table, schema() + "." + table));
        assertThat(warehouse.count(schema() + ".invoice_line")).isEqualTo(2240);
    }

    private void stamped(String table, String preset, String trigger, String body) {
        source.execute("""
                create table %1$s (id int primary key, note text, updated_at timestamptz %2$s);
                create function %1$s_stamp() returns trigger language plpgsql as $$ %4$s $$;
                create trigger touch %3$s execute function %1$s_stamp();
                """.formatted(table, preset, trigger.replace("@", "on " + table + " for each row"), body));
    }

    @Test
    void onlyAStampThatTheDatabaseKeepsGetsAWindow() throws IOException {
        String touch = "begin new.updated_at := now(); return new; end";
        String both = "before insert or update @";
        stamped("w_both", "", both, touch);
        stamped("w_default", "default current_timestamp", "before update @", """
                BEGIN -- it's kept here
                  NEW."updated_at" = clock_timestamp(); NEW.note := 'a; b';
                  RETURN NEW;
                END;""");
        stamped("w_when", "default now()", "before update @ when (old.* is distinct from new.*)", touch);
        stamped(
                "w_if",
                "default now()",
                "before update @",
                "begin if row(new.*) is distinct from row(old.*) then new.updated_at = now(); return new;"
                        + " else return old; end if; end");
        stamped("m_no_insert", "", "before update @", touch);
        stamped("m_only_insert", "", "before insert @", touch);
        stamped("m_after", "", "after insert or update @", touch);
        stamped("m_some_columns", "", "before insert or update of note @", touch);
        stamped("m_some_rows", "", both + " when (new.id > 5)", touch);
        stamped("m_sometimes", "", both, "begin if new.id > 5 then new.updated_at := now(); end if; return new; end");
        stamped(
                "m_early_return",
                "",
                both,
                "begin if new.id > 5 then return new; end if; new.updated_at := now(); return new; end");
        stamped("m_commented", "", both, "begin /* new.updated_at := now(); */ return new; end");
        stamped("m_backdated", "", both, "begin new.updated_at := now() - interval '1 day'; return new; end");
        stamped("m_given", "", both, "begin new.updated_at := coalesce(new.updated_at, now()); return new; end");
        stamped("m_disabled", "", both, touch);
        stamped("m_keyless", "", both, touch);
        source.execute("""
                alter table m_disabled disable trigger touch; alter table m_keyless drop constraint m_keyless_pkey;
                create table m_default_only (id int primary key, updated_at timestamptz not null default now());
                create extension moddatetime;
                create table w_extension (like m_default_only including all);
                create trigger touch before update on w_extension for each row execute function moddatetime(updated_at);
                insert into w_both values (1, 'a')""");

        init();

        assertThat(kinds())
                .hasSize(18)
                .allSatisfy((name, kind) -> assertThat(kind).as(name).startsWith(name.substring(0, 1)));
        assertThat(Files.readString(file))
                .contains("# A window, since the trigger touch sets updated_at on every update")
                .contains("# A mirror, since no trigger plainly sets updated_at");
        checkRunAndVerify();
        source.execute("update w_both set note = 'b'");
        tidemark("run", "nightly");
        assertEqual("w_both", schema() + ".w_both");
    }

    @Test
    void aPartitionedOrInheritedTableIsOneLoad() {
        source.execute("""
                create table sale (id int primary key) partition by range (id);
                create table sale_low partition of sale for values from (0) to (10);
                create table sale_high partition of sale for values from (10) to (99) partition by hash (id);
                create table sale_high_0 partition of sale_high for values with (modulus 1, remainder 0);
                create table log (id int primary key); create table log_2024 () inherits (log);
                create table log_long (note text) inherits (log);
                create view sale_view as select * from sale;
                insert into sale values (1), (11); insert into log values (1); insert into log_2024 values (1)""");

        init();
        checkRunAndVerify();

        assertThat(kinds()).containsOnlyKeys("log", "log_long", "sale");
        assertEqual("sale", schema() + ".sale");
        assertEqual("log", schema() + ".log");
    }

    @Test
    void oddNamesWork() {
        String[] names = {
            "Order Items",
            "order_items",
            "OrderItems",
            "select",
            "nightly",
            "null",
            "2024",
            "größe",
            "a.b",
            "it's \"x\": #1",
            "line\nbreak",
            "back\\slash %s",
            "😀",
            "ü".repeat(31),
            "ü".repeat(30),
            "*"
        };
        source.execute("create schema \"Sales Dept\"; create table \"Sales Dept\".\"select\" (id int)");
        source.execute("create table \"{{env:HOME}}\" (id int); create table no_columns ()");
        for (int i = 0; i < names.length; i++) {
            source.execute(
                    "create table \"%s\" as select %d as \"User ID\"".formatted(names[i].replace("\"", "\"\""), i));
        }

        assertThat(init().out()).contains("Left out public.\"{{env:HOME}}\"");
        checkRunAndVerify();

        assertThat(kinds()).hasSize(names.length + 1).containsKeys("order_items_3", "nightly_2", "sales_dept_select");
        assertThat(warehouse.rows("select * from " + schema() + ".it_s_x_1")).containsExactly("9");
        assertThat(warehouse.count(schema() + "_sales_dept.select")).isZero();
    }

    @Test
    void aTableThatTheWarehouseHasIsNeverTakenOver() {
        source.execute("create table item as select 1 as id");
        warehouse.execute("create schema %1$s; create table %1$s.item as select 2 as id".formatted(schema()));

        init();
        tidemark("run", "nightly");

        assertThat(warehouse.content(schema() + ".item")).containsExactly("(2)");
        assertEqual("item", schema() + "_2.item");
    }

    @Test
    void aTableThatCannotBeReadIsLeftOutWithItsGrant() throws IOException {
        source.execute("""
                create role init_reader login password 'p&ss/w0rd'; create table open (id int); grant select on open to init_reader;
                create schema hr; create table hr.salary (id int primary key)""");
        environment.put("SECRET", "p&ss/w0rd");

        String said = tidemark("init", "--source", TestServer.as(source.url(), "init_reader", "{{env:SECRET}}"))
                .out();

        assertThat(said).contains("grant usage on schema hr to init_reader; grant select on hr.salary to init_reader;");
        assertThat(said).doesNotContain("holds a password");
        assertThat(Files.readString(file))
                .contains("{{env:SECRET}}", "# Left out: hr.salary", "warehouse: embedded")
                .doesNotContain("w0rd");
    }

    @Test
    void aFileWithAPasswordIsPrivateAndNoFileIsReplaced() throws IOException {
        source.execute("create table item (id int)");
        Result result = init();
        String written = Files.readString(file);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(result.out() + result.err()).doesNotContain(source.url().replaceAll(".*password=", ""));
        assertThat(fails("init")).contains("exists already");
        assertThat(file).hasContent(written);
    }

    @Test
    void nothingIsWrittenWithoutASourceToRead() {
        assertThat(fails("init", "--source", source.url())).contains("no table");
        assertThat(fails("init", "--source", TestServer.as(source.url(), "tidemark", "hunter2")))
                .contains("no connection")
                .doesNotContain("hunter2");
        assertThat(misused("init", "--source", "erp")).startsWith("--source: this is not a database address");
        assertThat(misused("init", TestServer.as(source.url(), "tidemark", "hunter2")))
                .doesNotContain("hunter2");
        assertThat(file).doesNotExist();
    }
}

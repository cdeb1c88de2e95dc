package dev.tidemark.database.mariadb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.MariaDbScenario;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbLoadsTest extends MariaDbScenario {
    private static final String WINDOW = "kind: window, table: item, time: stamp, lookback: 1h";

    private List<String> ids() {
        return warehouse.rows("select id from dw.item order by id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"timestamp(6) null", "datetime(6) not null", "date"})
    void aWindowLoadsInBatchesThenOnlyWhatIsNewOrHasAZeroStamp(String type) {
        shop.execute("create table item (id int primary key, note text, stamp " + type + ", index (stamp))");
        shop.execute("""
                insert into item values (1, 'a', '2024-01-01'), (2, 'b', '2024-01-02'), (3, 'c', '2024-01-03'),
                    (4, 'd', '2024-01-04'), (5, 'zero', '0000-00-00')""");
        load(WINDOW + ", batch_size: 2, audit: false");

        assertThat(tidemark("run", "items").err()).contains("batch 2 of 2");
        assertThat(ids()).containsExactly("1", "2", "3", "4", "5");

        shop.execute("insert into item values (6, 'zero', '0000-00-00'), (7, 'g', '2024-02-01')");
        shop.execute("update item set note = 'B', stamp = '2024-02-01' where id = 2");
        assertThat(tidemark("run", "items").err()).contains("5 read", "2 inserted", "1 updated");
        tidemark("verify", "items");
    }

    @Test
    void rowsWithNoKeyAndAZeroStampAreNeverDoubled() {
        shop.execute("create table item (id int, stamp datetime)");
        shop.execute("insert into item values (1, 0), (1, 0), (2, null), (3, '2024-01-01'), (4, '2024-01-05')");
        load(WINDOW + ", write: append");

        tidemark("run", "items");
        tidemark("run", "items");
        tidemark("verify", "items", "--repair");

        assertThat(ids()).containsExactly("1", "1", "2", "3", "4");
    }

    @Test
    void aLateCommitWithinTheLookbackIsLoadedAndAnUncommittedRowIsNot() {
        shop.execute("create table item (id int primary key, stamp timestamp(6) not null)");
        Db slow = shop.session().execute("begin; insert into item values (1, now(6) - interval 30 minute)");
        shop.execute("insert into item values (2, now(6) - interval 5 minute)");
        load(WINDOW + ", audit: false");

        tidemark("run", "items");
        assertThat(ids()).containsExactly("2");

        slow.execute("commit");
        tidemark("run", "items");
        assertThat(ids()).containsExactly("1", "2");
    }

    @Test
    void aWindowNeedsALookbackAndAColumn() {
        shop.execute("create table item (id int primary key, stamp datetime, made datetime)");

        load("kind: window, table: item, time: stamp");
        assertThat(fails("run", "items")).contains("lookback");
        load("kind: window, table: item, lookback: 1h, time: 'greatest(stamp, made)'");
        assertThat(fails("run", "items")).contains("'time' must be a column");
    }

    @Test
    void aReloadHasExactEdgesAndVerifyFindsAndRepairsADifference() {
        shop.execute("""
                create table item (id int primary key, note text, stamp timestamp(6) null);
                insert into item values (1, 'a', '2024-11-03 05:59:59.999999'), (2, 'a', '2024-11-03 06:00:00'),
                    (3, 'a', '2024-11-03 06:59:59.999999'), (4, 'a', '2024-11-03 07:00:00'), (5, 'a', '2024-12-01')""");
        load(WINDOW);
        tidemark("run", "items");
        shop.execute("update item set note = 'A' where id < 5");

        tidemark("reload", "items", "--from", "2024-11-03T06:00Z", "--before", "2024-11-03T07:00Z");
        assertThat(warehouse.rows("select note from dw.item order by id")).containsExactly("a", "A", "A", "a", "a");

        assertThat(attempt("verify", "items").exits(1).out()).contains("(id)=(1)", "(id)=(4)");
        tidemark("verify", "items", "--repair");
        assertThat(warehouse.rows("select note from dw.item order by id")).containsExactly("A", "A", "A", "A", "a");
    }

    @Test
    void aRowThatLeftTheWindowIsFoundByAKeyOfAnyType() {
        shop.execute("""
                create table item (id bigint unsigned, b varbinary(4), t varchar(9), m timestamp(6) not null default 0,
                    f float, bits bit(3), flag bit(1), d date, span time, stamp datetime,
                    primary key (id, b, t, m, f, bits, flag, d, span));
                insert into item select 18446744073709551615, x'005c', 'it''s \\\\', '2024-11-03 06:30:00.5', 0.1, 5, 1,
                    '2024-01-01', '-100:00:00', '2024-01-10'""");
        load(WINDOW);
        tidemark("run", "items");
        shop.execute("update item set stamp = '2023-01-01'");

        tidemark("reload", "items", "--from", "2024-01-01", "--before", "2024-02-01");

        assertThat(warehouse.rows("select stamp::text from dw.item")).containsExactly("2023-01-01 00:00:00");
    }

    @Test
    void aKeyThatChangesOnlyInCaseOrBlanksIsAChange() {
        shop.execute("""
                create table item (id varchar(9) collate utf8mb4_general_ci primary key, stamp datetime);
                insert into item values ('abc', '2024-01-10'), ('x', '2024-01-10')""");
        load(WINDOW);
        tidemark("run", "items");
        shop.execute("update item set id = 'ABC' where id = 'abc'; update item set id = 'x ' where id = 'x'");

        tidemark("reload", "items", "--from", "2024-01-01");
        assertThat(ids()).containsExactlyInAnyOrder("ABC", "x ");

        shop.execute("update item set id = 'Abc' where id = 'abc'");
        load("kind: mirror, table: item");
        tidemark("run", "items");
        assertThat(ids()).containsExactlyInAnyOrder("Abc", "x ");
    }

    @Test
    void aZeroDateInAKeyStopsTheBatch() {
        shop.execute("create table item (id int, d date, stamp datetime, primary key (id, d))");
        shop.execute("insert into item values (1, '2024-01-01', '2024-01-01')");
        load(WINDOW);
        tidemark("run", "items");
        shop.execute("insert into item values (2, '0000-00-00', '2024-01-02')");

        assertThat(fails("run", "items")).contains("(id, d)=(2, null)");
    }

    @Test
    void aTableIsNamedInItsOwnCase() {
        shop.execute("""
                create table Item (id int primary key); create table item (id int primary key);
                create table `Order Item` (`User ID` int primary key, `order` int, id int);
                insert into Item values (1); insert into item values (2); insert into `Order Item` values (0, 0, 3)""");

        load("kind: mirror, table: Item");
        tidemark("run", "items");
        assertThat(ids()).containsExactly("1");

        warehouse.execute("drop table dw.item");
        load("kind: mirror, table: '" + shop.value("select database()") + ".`Order Item`'");
        tidemark("run", "items");
        assertThat(ids()).containsExactly("3");
    }

    @Test
    void aPropertyStaysALiteralAndAViewNeedsOnlySelect() {
        shop.execute("""
                create table base (id int, note text, stamp datetime); create view item as select * from base;
                insert into base values (1, 'a\\\\'' or ''{fn now()}', now()), (2, 'b', now())""");
        shopUrl = mariadb.reader(shop, "item");
        load(WINDOW + ", key: id, where: 'note = :#awkward'");

        tidemark("run", "items");

        assertThat(ids()).containsExactly("1");
    }

    @Test
    void anInvisibleKeyIsNoKey() {
        shop.execute("create table item (hidden int invisible auto_increment primary key, id int)");
        shop.execute("insert into item values (1), (1), (1)");
        load("kind: mirror, table: item");

        tidemark("run", "items");

        assertThat(warehouse.content("dw.item")).containsExactly("(1)", "(1)", "(1)");
    }

    @Test
    void aSnapshotIsPostedBackedUpAndRestored() {
        shop.execute("create table item (id bigint unsigned, flag bit(1), bits bit(2), span time, due date, doc json)");
        shop.execute("insert into item values (18446744073709551615, 1, 1, '100:00:00', '0000-00-00', '[1]')");
        load("kind: snapshot, table: item, backup: {folder: backups}");
        tidemark("check");
        tidemark("run", "items");
        tidemark("verify", "items");

        warehouse.execute("drop table dw.item cascade");
        tidemark("restore", "items", "backups");

        assertThat(warehouse.content("(select id, flag, bits, span, due, doc from dw.item_latest)"))
                .containsExactly("(18446744073709551615,t,01,100:00:00,,[1])");
    }

    @Test
    void aWholeTableBecomesHistoryInWhichCaseIsAChange() {
        shop.execute(
                "create table item (id int primary key, note varchar(9)); insert into item values (1, 'a'), (2, 'b')");
        load("kind: run-id, table: item, write: satellite, extract: full, run_ids_per_transaction: -1");
        tidemark("check");
        tidemark("run", "items");
        shop.execute("update item set note = 'A' where id = 1; delete from item where id = 2");

        tidemark("run", "items");
        tidemark("verify", "items");

        assertThat(warehouse.count("dw.item")).isEqualTo(4);
        assertThat(warehouse.rows("select id, note from dw.item_current")).containsExactly("1|A");
    }

    @Test
    void aKindThatItCannotServeIsRefused() {
        load("kind: run-id, table: item, write: append");
        assertThat(misused("check")).contains("run_ids_per_transaction: -1");

        write("tidemark.yaml", """
                warehouse: "%s"
                sources: {shop: "%s"}
                loads: {items: {kind: net-change, source: shop, table: item, exports: [{target: item}]}}
                """.formatted(warehouse.url(), shopUrl));
        assertThat(misused("check")).contains("needs a PostgreSQL source");
    }

    @Test
    void aTargetOfYourOwnTakesATinyintAsABooleanUnlessItHoldsTwo() {
        shop.execute("create table item (id int primary key, paid tinyint(1)); insert into item values (1, 1), (2, 0)");
        warehouse.execute("create schema dw; create table dw.item (id int primary key, paid boolean)");
        load("kind: mirror, table: item");

        tidemark("run", "items");
        assertThat(warehouse.content("dw.item")).containsExactly("(1,t)", "(2,f)");

        shop.execute("update item set paid = 2");
        assertThat(fails("run", "items")).contains("'2' would become 'true'");
    }

    @Test
    void aWrongPasswordIsNotShown() {
        shopUrl = shopUrl.replace("reader-secret", "wrong-secret");
        load("kind: mirror, table: item");

        assertThat(fails("run", "items"))
                .contains("no connection to source shop")
                .doesNotContain("secret");
    }
}

package dev.tidemark.load.netchange;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Refreshing a large table without stopping anything. */
class BackfillTest extends Ledger {
    private List<String> parents() {
        return warehouse.rows("select ledger_id from ods.ledger order by 1");
    }

    @Test
    void recentRowsComeAtOnceAndTheRestNewestFirst() {
        createTables();
        book(1, 6);
        declare("batch_size: 2");
        tidemark("capture", "install", "ledger");

        tidemark("refresh", "ledger", "--only", "booked > '2020-01-05'", "--backfill-by", "booked desc");
        run();
        assertThat(parents()).containsExactly("5", "6");
        assertThat(state()).isEqualTo("incomplete");

        tidemark("run", "nightly");
        assertThat(parents()).containsExactly("3", "4", "5", "6");
        assertThat(events("backfill.done")).isEmpty();

        tidemark("run", "nightly");
        tidemark("run", "nightly");
        assertAgrees();
        assertThat(events("backfill.moved")).hasSize(2);
        assertThat(events("backfill.done")).containsExactly("the backfill is done: 4 keys in 2 batches.");
        assertThat(state()).isEqualTo("ok");
    }

    @Test
    void otherRowsStayUntilTheirBatchWhichAlsoCoversKeysThatOnlyTheTargetsHave() {
        loaded(4);
        warehouse.execute("""
                update ods.ledger set amount = 0;
                insert into ods.ledger values (50, '2020-01-01', 0), (51, '2030-01-01', 0);
                insert into ods.line values (600, 60, 0)
                """);

        tidemark("refresh", "ledger", "--only", "ledger.booked > '2020-01-03'");

        assertThat(warehouse.rows("select ledger_id, amount from ods.ledger order by 1"))
                .containsExactly("1|0", "2|0", "3|3", "4|4", "50|0");
        tidemark("run", "nightly");
        assertAgrees();
    }

    @Test
    void onlyMayNameWhatTheWarehouseLacks() {
        loaded(2);
        warehouse.execute("update ods.ledger set amount = 0; insert into ods.ledger values (50, '2020-01-01', 0)");

        tidemark("refresh", "ledger", "--only", "ledger_id in (select ledger_id from line where line_id = 20)");

        assertThat(warehouse.rows("select amount from ods.ledger order by ledger_id"))
                .containsExactly("0", "2", "0");
    }

    @Test
    void theStepMovesNothingWhileTheLastBatchWaits() {
        loaded(6);
        tidemark("backfill", "make", "ledger", "--batch-size", "2");

        tidemark("run", "off_peak");
        tidemark("run", "off_peak");

        assertThat(events("backfill.moved")).containsExactly("backfill batch 1 of 3 joined the queue, with 2 keys.");
        assertThat(status().get("backlog").asLong()).isEqualTo(2);
        run();
        tidemark("run", "off_peak");
        assertThat(events("backfill.moved")).hasSize(2);
    }

    @Test
    void theNewestStateOfAKeyInAWaitingBatchWins() {
        loaded(4);
        tidemark("backfill", "make", "ledger", "--batch-size", "2");
        tidemark("backfill", "move", "ledger");

        source.execute(
                "update ledger set amount = 99 where ledger_id in (1, 3); delete from ledger where ledger_id in (2, 4)");
        run();
        tidemark("run", "nightly");

        assertThat(warehouse.rows("select ledger_id, amount from ods.ledger order by 1"))
                .containsExactly("1|99", "3|99");
        assertAgrees();
        assertThat(events("backfill.done")).hasSize(1);
    }

    @Test
    void byHandWithANarrowedCutOff() {
        loaded(30);

        tidemark("setting", "set", "cutoff", "2020-01-26");
        assertThat(state()).isEqualTo("incomplete");
        assertThat(fails("backfill", "make", "ledger")).contains("--allow-shrink");
        tidemark("refresh", "ledger", "--allow-shrink");
        assertAgreesFrom("2020-01-26");
        tidemark(
                "backfill",
                "make",
                "ledger",
                "--where",
                "booked < '2020-01-26'",
                "--order-by",
                "booked desc",
                "--batch-size",
                "20");
        tidemark("setting", "clear", "cutoff");

        tidemark("run", "nightly");
        assertThat(warehouse.value("select min(ledger_id) from ods.ledger")).isEqualTo("5");
        fails("verify", "ledger");
        tidemark("run", "nightly");

        assertAgrees();
        assertThat(state()).isEqualTo("incomplete");
        tidemark("verify", "ledger");
        assertThat(state()).isEqualTo("ok");
    }

    @Test
    void rowsWrittenUnderAnotherFilterLeaveTheLoadIncompleteEvenAfterItsBackfill() {
        loaded(4);
        tidemark("refresh", "ledger", "--backfill-by", "booked", "--batch-size", "2");

        tidemark("setting", "set", "cutoff", "2020-01-03");
        tidemark("run", "nightly");
        tidemark("setting", "clear", "cutoff");
        tidemark("run", "nightly");

        assertThat(parents()).containsExactly("2", "3", "4");
        assertThat(state()).isEqualTo("incomplete");
    }

    @Test
    void statusGivesTheTimeLeftAndCancelDropsWhatIsNotMoved() {
        loaded(5);
        tidemark("backfill", "make", "ledger", "--batch-size", "1");
        assertThat(fails("backfill", "make", "ledger")).contains("tidemark backfill cancel ledger");
        tidemark("run", "nightly");
        clock.advance(Duration.ofHours(1));
        tidemark("run", "nightly");
        tidemark("backfill", "move", "ledger");

        assertThat(tidemark("backfill", "status", "ledger").out())
                .contains("2 of 5 batches loaded (2 of 5 keys), 1 in the queue, about 3h ");

        assertThat(tidemark("backfill", "cancel", "ledger").out()).contains("Dropped 2 batches");
        tidemark("run", "nightly");
        assertThat(tidemark("backfill", "move", "ledger").out()).contains("No batch is left");
        assertThat(events("backfill.done")).isEmpty();
        assertThat(status().get("backlog").asLong()).isZero();
    }

    @Test
    void badOptionsChangeNothing() {
        loaded(2);

        assertThat(misused("backfill", "make", "ledger", "--batch-size", "0")).contains("--batch-size");
        assertThat(misused("refresh", "ledger", "--only", "true; delete from ledger"))
                .contains("--only", "one statement");
        assertThat(fails("refresh", "ledger", "--only", "boked > '2020-01-01'")).contains("boked");
        assertThat(fails("backfill", "make", "ledger", "--order-by", "nope"))
                .contains("nope", "the columns of public.ledger")
                .doesNotContain("tidemark check");

        assertThat(tidemark("backfill", "status", "ledger").out()).contains("no backfill");
        assertThat(state()).isEqualTo("ok");
        run();
    }
}

package dev.tidemark.load.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AdoptTest extends Receivables {
    private static final String OWN = "invoice_id integer, note text, amount numeric(12,2)";

    private void legacy(String tagColumns, String rows) {
        warehouse.execute("create schema snap; create table snap.open_ar (" + tagColumns + ", " + OWN + ");"
                + "insert into snap.open_ar values " + rows);
    }

    private List<String> latestInvoices() {
        return warehouse.rows("select as_of, invoice_id from snap.open_ar_latest order by 1, 2");
    }

    @Test
    void aTableWithAllThreeTagsUnderItsOwnNamesIsTakenOverAsItIs() {
        legacy("as_of date, loaded timestamp, batch integer", """
                ('2024-08-30', '2024-08-30 04:00:00.1', 70, 1), ('2024-08-30', '2024-08-30 04:00:00.2', 70, 2),
                ('2024-08-31', '2024-08-31 04:00', 72, 1), ('2024-08-31', '2024-08-31 09:00', 71, 2),
                ('2024-08-29', '2024-08-30 04:00', 70, 9)""");
        declare(
                "zone: Europe/Berlin",
                BACKUP + "\ntm_columns: {tm_snapshot_date: as_of, tm_posted_at: loaded, tm_run_id: batch}");
        List<String> versions = warehouse.versions("snap.open_ar");
        List<String> content = warehouse.content("snap.open_ar");
        assertThat(fails("run", "open_ar")).contains("tidemark adopt open_ar");

        tidemark("adopt", "open_ar");
        tidemark("adopt", "open_ar");

        assertThat(warehouse.versions("snap.open_ar")).isEqualTo(versions);
        assertThat(warehouse.content("snap.open_ar")).isEqualTo(content);
        assertThat(latestInvoices()).containsExactly("2024-08-29|9", "2024-08-30|1", "2024-08-30|2", "2024-08-31|2");

        nights("2024-09-01");
        String tonight =
                "select distinct as_of, to_char(loaded, 'HH24:MI'), batch from snap.open_ar_latest where as_of = '2024-09-01'";
        assertThat(warehouse.rows(tonight)).containsExactly("2024-09-01|04:00|74");
        assertThat(backedUpDates()).hasSize(5);
        tidemark("verify", "open_ar");

        List<String> latest = latestInvoices();
        warehouse.execute("truncate snap.open_ar");
        tidemark("restore", "open_ar", "backups");
        assertThat(latestInvoices()).isEqualTo(latest);
        assertThat(warehouse.rows(tonight)).containsExactly("2024-09-01|04:00|74");
    }

    @Test
    void rowsWithoutARunIdGoByTheirTime() {
        legacy("as_of date, loaded timestamptz", """
                ('2024-08-30', null, 1), ('2024-08-31', '2024-08-31 04:00Z', 1), ('2024-08-31', '2024-08-31 09:00Z', 2)""");
        declare(BACKUP + "\ntm_columns: {tm_snapshot_date: as_of, tm_posted_at: loaded}");
        List<String> versions = warehouse.versions("snap.open_ar");

        tidemark("adopt", "open_ar");
        assertThat(warehouse.versions("snap.open_ar")).isEqualTo(versions);
        assertThat(latestInvoices()).containsExactly("2024-08-30|1", "2024-08-31|2");
        tidemark("skip", "open_ar", "--run-id", "3");
        tidemark("run", "open_ar", "--date", "2024-08-30");

        assertThat(latestInvoices()).containsExactly("2024-08-30|1", "2024-08-30|2", "2024-08-30|3", "2024-08-31|1");
        tidemark("verify", "open_ar");
    }

    @Test
    void aTableWithOnlyADateHasOnePostingADate() {
        legacy("as_of date", "('2024-08-31', 1), ('2024-08-31', 2)");
        assertThat(fails("adopt", "open_ar")).contains("has no column \"tm_snapshot_date\"", "tm_columns");
        declare("tm_columns: {tm_snapshot_date: asof}");
        assertThat(fails("adopt", "open_ar")).contains("Did you mean 'as_of'?");
        declare("tm_columns: {tm_snapshot_date: note}");
        assertThat(fails("adopt", "open_ar")).contains("must be date");
        declare("tm_columns: {tm_snapshot_date: as_of}");

        tidemark("adopt", "open_ar");
        nights("2024-09-01");

        assertThat(latestInvoices()).hasSize(5);
        assertThat(tidemark("check").out()).contains("create index on");
    }

    @Test
    void whatCouldBeOnePostingOrManyIsRefused() {
        legacy(
                "as_of date, loaded timestamptz",
                "('2024-08-31', '2024-08-31 04:00:00.1Z', 1), (null, '2024-08-31 04:00:00.2Z', 2)");
        declare("tm_columns: {tm_snapshot_date: as_of, tm_posted_at: loaded}");
        assertThat(fails("adopt", "open_ar")).contains("1 row with no date");

        warehouse.execute("update snap.open_ar set as_of = '2024-08-31'");
        assertThat(fails("adopt", "open_ar")).contains("one posting or many");
    }

    @Test
    void aTargetThatOutlivedTidemarksOwnSchemaIsAdoptedAndMeetsItsBackupsAgain() {
        nights("2024-09-01", "2024-09-02", "2024-09-03");
        tidemark("skip", "open_ar", "--run-id", "3");
        warehouse.execute(
                "drop schema tidemark cascade; delete from snap.open_ar where tm_run_id = 1 and invoice_id = 1");
        assertThat(fails("restore", "open_ar", "backups")).contains("tidemark adopt open_ar");

        tidemark("adopt", "open_ar");

        nights("2024-09-05");

        assertThat(tidemark("restore", "open_ar", "backups").out()).contains("1 to restore");
        assertThat(latest()).containsExactly("2024-09-01|3", "2024-09-02|3", "2024-09-05|3");
    }

    @Test
    void anEmptyTableThatSomeoneMadeGetsItsTags() {
        warehouse.execute(
                "create schema snap; create table snap.open_ar (amount numeric, invoice_id bigint, note text)");
        tidemark("plan", "open_ar");

        nights("2024-09-01");

        assertThat(latest()).containsExactly("2024-09-01|3");
    }
}

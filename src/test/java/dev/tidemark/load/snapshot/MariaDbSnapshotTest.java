package dev.tidemark.load.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.MariaDbScenario;
import org.junit.jupiter.api.Test;

class MariaDbSnapshotTest extends MariaDbScenario {
    @Test
    void aPostingFromMariaDbIsBackedUpAndRestored() {
        shop.execute("create table item (id bigint unsigned, note varchar(9), at datetime(6))");
        shop.execute(
                "insert into item values (18446744073709551615, '=1', '2024-03-31 02:30:00.000001'), (2, '', null)");
        load("kind: snapshot, table: item, backup: {folder: backups}");
        tidemark("run", "items", "--date", "2024-09-01");
        warehouse.execute("drop schema dw, tidemark cascade");

        tidemark("restore", "items", "backups");

        assertThat(warehouse.rows("select id, note, at, tm_snapshot_date, tm_run_id from dw.item_latest order by id"))
                .containsExactly(
                        "2||null|2024-09-01|1", "18446744073709551615|=1|2024-03-31 02:30:00.000001|2024-09-01|1");
    }
}

package dev.tidemark.database.mariadb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.MariaDbScenario;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class MariaDbFirstDayTest extends MariaDbScenario {
    @Test
    void whatInitWritesChecksRunsAndVerifies() throws IOException {
        String stamp = "updated_at timestamp(6) not null default current_timestamp(6)";
        shop.execute("""
                create table Orders (id int primary key, %1$s on update current_timestamp(6), index (updated_at))
                    partition by hash (id) partitions 2;
                create table orders (id int primary key, %1$s);
                create table `line item` (id int primary key, parent int, %1$s on update current_timestamp(6),
                    foreign key (parent) references orders (id) on delete set null);
                create table box (xmin int primary key, `%2$s` int);
                create view recent as select * from orders;
                insert into Orders (id) values (1), (2), (3); insert into orders (id) values (4);
                insert into `line item` (id) values (5); insert into box values (6, 7)""".formatted(stamp, "ü".repeat(40)));
        String schema = shop.value("select database()");

        assertThat(tidemark("init", "--source", shopUrl, "--warehouse", warehouse.url())
                        .out())
                .contains("1 window load, 3 mirror loads");
        assertThat(tidemark("check").out()).isEqualTo("No faults in 4 loads and 1 job.\n");
        tidemark("run", "nightly");
        tidemark("verify", "nightly");

        assertThat(Files.readString(home.resolve("tidemark.yaml")))
                .contains("lookback: 1h", "a foreign key that cascades", "has no ON UPDATE");
        assertThat(warehouse.rows("select id from %1$s.orders union all select id from %1$s.orders_2 order by 1"
                        .formatted(schema)))
                .containsExactly("1", "2", "3", "4");
        assertThat(warehouse.content(schema + ".box")).containsExactly("(6,7)");
    }

    @Test
    void theGrantAndTheIndexThatCheckAsksForMendWhatItFound() {
        shop.execute("create table item (id int primary key, stamp datetime); create table other (id int)");
        shopUrl = mariadb.reader(shop, "other");
        load("kind: window, table: item, time: stamp, lookback: 1h");

        shop.execute(attempt("check").exits(1).out().replaceAll("(?s).*run: (grant select .*);.*", "$1"));
        shop.execute(tidemark("check").out().replaceAll("(?s).*In the source: (alter table .*);.*", "$1"));

        assertThat(tidemark("check").out()).startsWith("No faults");
    }
}

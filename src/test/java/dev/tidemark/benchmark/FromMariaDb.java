package dev.tidemark.benchmark;

import dev.tidemark.testing.MariaDbServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The standard table from MariaDB into an empty warehouse, with its primary key and its index on time. */
final class FromMariaDb {
    /** The rows of {@link Sales#query}. */
    private static final String SALES = """
            create table sale (id bigint primary key, updated_at timestamp(6) not null default 0, customer_id integer,
                amount decimal(12,2), status varchar(10), reference varchar(20), note varchar(100));
            insert into sale select seq, timestamp '2024-01-01 00:00:00' + interval seq second, seq * 7919 %% 200000,
                seq * 104729 %% 1000000 / 100, elt(seq %% 4 + 1, 'open', 'paid', 'shipped', 'void'),
                concat('INV-', lpad(seq, 10, '0')), concat('note ', md5(seq))
            from seq_1_to_%d;
            create index sale_time on sale (updated_at); analyze table sale
            """;

    private static final String LOAD = """
            sources:
              shop: "%s"
            loads:
              sales: {kind: window, source: shop, table: sale, target: shop.sale, time: updated_at, lookback: 1h}
            """;

    /** The prefetch is the one that pgloader needs from PostgreSQL too. */
    private static final String PGLOADER = """
            load database from %s into %s with prefetch rows = 10000
            set postgresql parameters timezone to 'UTC'
            alter schema '%s' rename to 'shop';
            """;

    private FromMariaDb() {}

    static List<Workload> workloads() {
        return List.of(Workload.of("first-load-mariadb", FromMariaDb::compare));
    }

    private static void compare(Bench bench) throws Exception {
        if (!bench.installed("mariadb-install-db") || !bench.installed("pgloader")) {
            return;
        }
        long rows = bench.scaled(2_000_000);
        try (var server = new MariaDbServer(List.of("--innodb-buffer-pool-size=1G", "--default-time-zone=+00:00"));
                var shop = server.newDatabase()) {
            shop.execute(SALES.formatted(rows));
            String url = server.reader(shop, "*");
            Db warehouse = bench.database();
            String digest = warehouse.digest("(" + Sales.query(1, rows) + ")");
            Tidemark tidemark = bench.tidemark(warehouse, LOAD.formatted(url));
            Path commands = Files.writeString(
                    bench.folder().resolve("sale.load"),
                    PGLOADER.formatted(
                            url.replaceFirst("jdbc:mariadb://(.*)\\?user=(.*)&password=([^&]*).*", "mysql://$2:$3@$1"),
                            warehouse.uri(),
                            shop.value("select database()")));

            Timing ours = bench.time(() -> bench.empty(warehouse), () -> tidemark.run("run", "sales"));
            FirstLoad.requireWhole(warehouse, "shop.sale", digest);
            Timing theirs =
                    bench.time(() -> bench.empty(warehouse), () -> bench.shell("pgloader --root-dir $PWD " + commands));
            FirstLoad.requireWhole(warehouse, "shop.sale", digest);

            String what = "First load from MariaDB, " + Bench.count(rows) + " rows";
            bench.report(what, ours, Baseline.real("pgloader", theirs), Goal.faster(2));
        }
    }
}

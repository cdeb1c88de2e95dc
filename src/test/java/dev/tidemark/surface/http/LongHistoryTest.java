package dev.tidemark.surface.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.app.Main;
import dev.tidemark.config.YamlFile;
import dev.tidemark.database.Session;
import dev.tidemark.job.Inspector;
import dev.tidemark.job.Setup;
import dev.tidemark.surface.http.page.Pages;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Counts the rows that PostgreSQL visits for each page, which unlike a time is the same on a busy machine. */
class LongHistoryTest extends PageScenario {
    private static final List<String> PATHS = List.of(
            "/",
            "/runs",
            "/runs?failed",
            "/runs/1",
            "/events",
            "/events?problems",
            "/jobs/nightly",
            "/jobs/rare",
            "/jobs/never",
            "/jobs/nightly?date=2024-09-08",
            "/loads/invoices",
            "/loads/customers");

    @Test
    void noPageReadsMoreAfterTenThousandRuns() {
        clock.set("2024-09-08T02:00:00Z");
        configure(LOADS + NIGHTLY + "  rare: {steps: [customers]}\n  never: {steps: [customers]}\n");
        tidemark("run", "rare");
        try (Setup setup = Setup.read(
                        new YamlFile(home.resolve("tidemark.yaml"), environment), Main.parts(), clock, null);
                Session session = setup.open();
                var inspector = new Inspector(setup, session)) {
            addRuns(10_000);
            Map<String, Function<Session, String>> readers = new LinkedHashMap<>();
            PATHS.forEach(path ->
                    readers.put(path, new Pages(setup, inspector::status, Optional.empty()).at(URI.create(path))));
            readers.put("/metrics", warehouse -> Metrics.of(setup, warehouse, inspector::status, true));
            // The driver prepares a statement at its fifth use, and the server may choose a generic plan five later.
            for (int round = 0; round < 12; round++) {
                readers.forEach((path, reader) -> assertThat(session.transaction(() -> {
                            long before = rowsVisited(session);
                            assertThat(reader.apply(session)).isNotEmpty();
                            return rowsVisited(session) - before;
                        }))
                        .as(path)
                        .isBetween(1L, 600L));
            }
        }
    }

    private static long rowsVisited(Session session) {
        return session.number("""
                select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class
                where relnamespace = 'tidemark'::regnamespace and relkind in ('r', 'i')
                """);
    }

    /** Half on the date of the real run and half on the one before. One in a hundred failed. */
    private void addRuns(int runs) {
        warehouse.execute("""
                insert into tidemark.run (name, is_job, verb, trigger, run_date, date_given, process, state, started_at, ended_at)
                select 'nightly', true, 'run', 'schedule', date '2024-09-07' + n / 5000, false, 'test',
                    case when n %% 100 = 0 then 'failed' else 'succeeded' end, at, at + interval '1s'
                from generate_series(0, %d - 1) n, lateral (select timestamptz '2024-09-08 03:00Z' + n * interval '5s' as at) t;
                insert into tidemark.run_step (run, name, verb, load, state, started_at, ended_at, rows_inserted)
                select id, 'invoices', 'run', 'invoices', state, started_at, ended_at, id from tidemark.run where id > 1;
                insert into tidemark.event (at, name, level, job, load, message)
                select ended_at, 'run.' || state, case state when 'failed' then 'error' else 'info' end, name, 'invoices', ''
                from tidemark.run where id > 1;
                analyze tidemark.run, tidemark.run_step, tidemark.event;
                """.formatted(runs));
    }
}

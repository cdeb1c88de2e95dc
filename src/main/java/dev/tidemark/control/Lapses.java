package dev.tidemark.control;

import dev.tidemark.database.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** How long each load with {@code fresh_within} has gone without a good run. */
public record Lapses(Session warehouse) {
    /**
     * The time that a load has been waiting for a good run.
     *
     * @param since the end of its last good run or, if there was none, when a daemon first read it
     * @param logged whether {@code load.stale} has been logged since then
     */
    public record Lapse(String load, Instant since, boolean everSucceeded, boolean logged) {
        public boolean exceeds(Duration limit, Instant now) {
            return since.plus(limit).isBefore(now);
        }
    }

    public void expect(String load, Instant since) {
        warehouse.execute(
                "insert into tidemark.lapse (load, expected_since) values (?, ?) on conflict do nothing", load, since);
    }

    public Map<String, Lapse> read() {
        return warehouse.map(
                """
                        select load, since, succeeded_at is not null, logged_for = since
                        from tidemark.lapse left join tidemark.freshness using (load),
                            coalesce(succeeded_at, expected_since) since
                        """, row -> row.text(1), row -> new Lapse(row.text(1), row.instant(2), row.flag(3), row.flag(4)));
    }

    /** False when another daemon did so first. */
    public boolean markLogged(Lapse lapse) {
        return warehouse.execute(
                        "update tidemark.lapse set logged_for = ? where load = ? and logged_for is distinct from ?",
                        lapse.since(),
                        lapse.load(),
                        lapse.since())
                > 0;
    }
}

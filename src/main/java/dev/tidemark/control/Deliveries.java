package dev.tidemark.control;

import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ledger of the files, postings and run IDs that one target holds. Write to it in the transaction that writes the
 * rows. A run-ID load that reads the target learns here which deliveries were replaced, skipped or empty.
 */
public record Deliveries(Session session, TableName target) {
    /**
     * A file, a posting or a run ID.
     *
     * @param deliveredAt null while nothing is delivered under this run ID
     * @param revision differs after each writing of the rows
     */
    public record Delivery(long runId, long rows, @Nullable Instant deliveredAt, long revision, boolean skipped) {
        public boolean isDelivered() {
            return deliveredAt != null;
        }
    }

    /** A run ID that this warehouse has not given out before, and will not again even if the transaction fails. */
    public static long nextRunId(Session session) {
        return session.number("select nextval('tidemark.run_id')");
    }

    /** Makes every later run ID greater than one that came from elsewhere, as by a restore or an adoption. */
    public static void passRunId(Session session, long runId) {
        session.execute("select setval('tidemark.run_id', ?) from tidemark.run_id where last_value <= ?", runId, runId);
    }

    /** Notes that a run ID's rows were written, for the first time or again. A skipped one stays skipped. */
    public void record(long runId, long rows) {
        record(Map.of(runId, rows));
    }

    public void record(Map<Long, Long> rowsByRunId) {
        session.execute("""
                insert into tidemark.delivery (target, run_id, row_count, delivered_at)
                select ?, run_id, row_count, now() from unnest(?::bigint[], ?::bigint[]) given (run_id, row_count)
                on conflict (target, run_id) do update
                set row_count = excluded.row_count, delivered_at = excluded.delivered_at, revision = excluded.revision
                """, target.toString(), rowsByRunId.keySet(), rowsByRunId.values());
    }

    /** Sets a run ID aside, delivered or not, or brings it back. Its rows are the caller's to deal with. */
    public void setSkipped(long runId, boolean skipped) {
        session.execute("""
                insert into tidemark.delivery (target, run_id, skipped) values (?, ?, ?)
                on conflict (target, run_id) do update set skipped = excluded.skipped
                """, target.toString(), runId, skipped);
    }

    /** For a target that was dropped or emptied: nothing is delivered any more, and what was skipped stays so. */
    public void forget() {
        session.execute("delete from tidemark.delivery where target = ? and not skipped", target.toString());
        session.execute(
                "update tidemark.delivery set row_count = null, delivered_at = null where target = ?",
                target.toString());
    }

    public Optional<Delivery> find(long runId) {
        return select("run_id = " + runId).stream().findFirst();
    }

    /** Lowest run ID first. */
    public List<Delivery> all() {
        return select("true");
    }

    /** That run ID and all above it. */
    public List<Delivery> from(long runId) {
        return select("run_id >= " + runId);
    }

    private List<Delivery> select(String condition) {
        return session.list(
                "select run_id, row_count, delivered_at, revision, skipped from tidemark.delivery where target = ? and "
                        + condition + " order by run_id",
                row -> new Delivery(row.number(1), row.number(2), row.instantOrNull(3), row.number(4), row.flag(5)),
                target.toString());
    }
}

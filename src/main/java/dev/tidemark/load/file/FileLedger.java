package dev.tidemark.load.file;

import dev.tidemark.database.Row;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of {@code tidemark.file} for one target. */
record FileLedger(Session warehouse, TableName target) {
    /** How long after it was taken a file in {@code done/} is still watched for a stalled writer. */
    static final int WATCHED_DAYS = 7;

    private static final String SELECT = """
            select f.run_id, name, size, sha256, columns, failed_size, failed_modified, kept_as, moved, owed, d.skipped
            from tidemark.file f left join tidemark.delivery d using (target, run_id) where f.target = ? and
            """;

    /**
     * @param sha256 null while the file has only failed
     * @param failedModified null unless its last attempt failed
     */
    record Entry(
            long runId,
            String name,
            long size,
            @Nullable String sha256,
            List<String> columns,
            long failedSize,
            @Nullable Instant failedModified,
            @Nullable String keptAs,
            boolean moved,
            boolean owed,
            boolean skipped) {
        private static Entry read(Row row) throws SQLException {
            return new Entry(
                    row.number(1),
                    row.text(2),
                    row.number(3),
                    row.textOrNull(4),
                    row.texts(5),
                    row.number(6),
                    row.instantOrNull(7),
                    row.textOrNull(8),
                    row.flag(9),
                    row.flag(10),
                    row.flag(11));
        }

        boolean isLoaded() {
            return sha256 != null;
        }

        boolean hasFailed() {
            return failedModified != null;
        }
    }

    Optional<Entry> find(long runId) {
        return select("f.run_id = ?", runId).stream().findFirst();
    }

    /** The last file loaded under a name, and the failures of it that nobody has given up on. Newest first. */
    List<Entry> named(String name) {
        return warehouse.list("""
            (%1$s name = ? and sha256 is not null order by f.run_id desc limit 1)
            union all %1$s name = ? and sha256 is null and failed_size is not null and d.skipped is not true
            order by 1 desc
            """.formatted(SELECT), Entry::read, target.toString(), name, target.toString(), name);
    }

    boolean hasLoadedAfter(long runId) {
        return before(Long.MAX_VALUE).filter(last -> last.runId() > runId).isPresent();
    }

    /** The loaded file that comes before a run ID. */
    Optional<Entry> before(long runId) {
        return select(
                        "f.run_id < ? and sha256 is not null and d.skipped is not true order by f.run_id desc limit 1",
                        runId)
                .stream()
                .findFirst();
    }

    /**
     * The files that may need loading again. The days count back from the newest file rather than from now, so that
     * a load which runs seldom still looks at each of its files again.
     */
    List<Entry> watched() {
        return select("""
                f.run_id in (
                    select run_id from tidemark.file where target = ? and (owed or failed_size is not null)
                    union select run_id from tidemark.file where target = ? and taken_at >= (
                        select max(taken_at) - make_interval(days => ?) from tidemark.file where target = ?))
                and d.skipped is not true order by f.run_id
                """, target.toString(), target.toString(), WATCHED_DAYS, target.toString());
    }

    List<Entry> loaded() {
        return select("sha256 is not null and d.skipped is not true order by f.run_id");
    }

    List<Entry> failed() {
        return select("failed_size is not null");
    }

    Optional<Entry> newestLoaded() {
        return select("sha256 is not null order by taken_at desc limit 1").stream()
                .findFirst();
    }

    private List<Entry> select(String condition, Object... arguments) {
        return warehouse.list(
                SELECT + condition,
                Entry::read,
                Stream.concat(Stream.of(target.toString()), Stream.of(arguments))
                        .toArray());
    }

    void recordLoaded(long runId, String name, long size, String sha256, List<String> columns) {
        warehouse.execute("""
                insert into tidemark.file (target, run_id, name, size, sha256, columns) values (?, ?, ?, ?, ?, ?)
                on conflict (target, run_id) do update
                set name = excluded.name, taken_at = excluded.taken_at, size = excluded.size, sha256 = excluded.sha256,
                    columns = excluded.columns, failed_size = null, failed_modified = null, owed = false
                """, target.toString(), runId, name, size, sha256, columns);
    }

    void recordFailed(long runId, String name, FileState file) {
        warehouse.execute("""
                insert into tidemark.file (target, run_id, name, failed_size, failed_modified) values (?, ?, ?, ?, ?)
                on conflict (target, run_id) do update
                set name = excluded.name, failed_size = excluded.failed_size,
                    failed_modified = excluded.failed_modified, owed = false
                """, target.toString(), runId, name, file.size(), file.modified());
    }

    /** Says where a file is about to move. Whatever was kept there before has been cleared away by someone. */
    void keep(long runId, String place) {
        warehouse.execute("""
            with vacated as (update tidemark.file set kept_as = null where target = ? and kept_as = ? and run_id <> ?)
            update tidemark.file set kept_as = ?, moved = false, taken_at = default where target = ? and run_id = ?
            """, target.toString(), place, runId, place, target.toString(), runId);
    }

    void vacate(String place) {
        warehouse.execute(
                "update tidemark.file set kept_as = null where target = ? and kept_as = ?", target.toString(), place);
    }

    /** It does not wait for the disk: to lose this is to have died just after the move, which a run copes with. */
    void recordMoved(long runId) {
        warehouse.execute("""
            update tidemark.file set moved = true
            from set_config('synchronous_commit', 'off', true) where target = ? and run_id = ?
            """, target.toString(), runId);
    }

    /** Makes the next run load every file again, and gives their number. */
    long oweAll() {
        return warehouse.execute(
                "update tidemark.file set owed = true where target = ? and sha256 is not null", target.toString());
    }
}

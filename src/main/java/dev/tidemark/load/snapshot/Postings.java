package dev.tidemark.load.snapshot;

import dev.tidemark.control.Deliveries;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.snapshot.Posting.Identity;
import dev.tidemark.load.snapshot.Posting.RowTag;
import dev.tidemark.load.snapshot.backup.Tags;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ledger of one target's postings. Lists come newest first. */
record Postings(Session warehouse, TableName target) {
    /** Adds a posting, or notes that its rows were written again. */
    void record(Posting posting, @Nullable String attempt) {
        deliveries().record(posting.runId(), posting.rows());
        if (posting.skipped()) {
            deliveries().setSkipped(posting.runId(), true);
        }
        warehouse.execute(
                """
                insert into tidemark.posting (target, run_id, snapshot_date, posted_at, attempt, row_run_id, row_posted_at)
                values (?, ?, ?, ?, ?, ?, ?)
                on conflict (target, run_id) do update
                set row_run_id = excluded.row_run_id, row_posted_at = excluded.row_posted_at
                """,
                target.toString(),
                posting.runId(),
                posting.tags().date(),
                posting.tags().postedAt(),
                attempt,
                posting.rowTag().runId(),
                posting.rowTag().postedAt());
    }

    /** @param skipped what the backup's manifest says */
    void backedUp(long runId, String file, boolean skipped) {
        warehouse.execute(
                "update tidemark.posting set backup = ?, backup_skipped = ?, rotated = false where target = ? and run_id = ?",
                file,
                skipped,
                target.toString(),
                runId);
    }

    /** Notes that the backups posted before a time are gone, except those that are kept. */
    void rotated(Instant before, Collection<Long> kept) {
        warehouse.execute("""
                update tidemark.posting set rotated = true
                where target = ? and posted_at < ? and backup is not null and not rotated and run_id <> all(?::bigint[])
                """, target.toString(), before, kept);
    }

    void forget(Posting posting) {
        warehouse.execute(
                "delete from tidemark.delivery where target = ? and run_id = ?", target.toString(), posting.runId());
    }

    Deliveries deliveries() {
        return new Deliveries(warehouse, target);
    }

    List<Posting> all() {
        return select("true", null);
    }

    Optional<Posting> newest() {
        return first("true");
    }

    Optional<Posting> newestUnskipped() {
        return first("not skipped");
    }

    Optional<Posting> newestOn(LocalDate date) {
        return first("snapshot_date = ?", date);
    }

    Optional<Posting> find(long runId) {
        return first("run_id = ?", runId);
    }

    Optional<Posting> madeBy(String attempt) {
        return first("attempt = ?", attempt);
    }

    /** Those of the given postings that the ledger has. */
    Map<Identity, Posting> among(Collection<Identity> wanted) {
        return select(
                        "posted_at = any(?::timestamptz[])",
                        null,
                        wanted.stream().map(Identity::postedAt).toList())
                .stream()
                .collect(Collectors.toMap(Posting::identity, posting -> posting));
    }

    /** The postings that were never backed up, unless their backups would be rotated away at once. */
    List<Posting> owingBackups(Instant keptFrom) {
        Instant from = newest().map(posting -> posting.tags().postedAt())
                .filter(keptFrom::isAfter)
                .orElse(keptFrom);
        return select("backup is null and posted_at >= ?", null, from);
    }

    /** The postings that were skipped or brought back since their manifests were written. */
    List<Posting> withStaleManifests() {
        return select("backup is not null and not rotated and skipped <> backup_skipped", null);
    }

    /** The last date that has a posting, up to a day. */
    Optional<LocalDate> lastDate(LocalDate through) {
        return warehouse.first(
                "select snapshot_date from tidemark.posting where target = ? and snapshot_date <= ? order by 1 desc limit 1",
                row -> row.date(1),
                target.toString(),
                through);
    }

    private Optional<Posting> first(String condition, Object... arguments) {
        return select(condition, 1, arguments).stream().findFirst();
    }

    private List<Posting> select(String condition, @Nullable Integer limit, Object... arguments) {
        return warehouse.list(
                """
                select snapshot_date, posted_at, run_id, row_count, skipped, row_run_id, row_posted_at,
                    case when not rotated then backup end
                from tidemark.posting join tidemark.delivery using (target, run_id)
                where target = ? and %s order by posted_at desc, run_id desc limit %s
                """.formatted(condition, limit),
                row -> new Posting(
                        new Tags(row.date(1), row.instant(2), row.number(3)),
                        row.number(4),
                        row.flag(5),
                        new RowTag(row.date(1), row.numberOrNull(6), row.orNull(7, LocalDateTime.class)),
                        row.textOrNull(8)),
                Stream.concat(Stream.of(target.toString()), Stream.of(arguments))
                        .toArray());
    }
}

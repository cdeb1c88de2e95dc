package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A load's queue in its source. A batch deletes its entries in the very snapshot in which it then reads the rows, and
 * commits that after the warehouse has. So it removes exactly the changes that it saw, and only once they are safe.
 */
final class Queue {
    /** The queue has no index, so a long one is taken a stretch of pages at a time, each of about 90,000 entries. */
    private static final int STRETCH_PAGES = 500;

    private static final int KEYS_TO_A_PAGE = 100;
    private static final int MOST_LOOKED_AT = 100_000;

    private final Session source;
    private final CaptureNames names;
    private @Nullable List<Column> key;

    Queue(Session source, CaptureNames names) {
        this.source = source;
        this.names = names;
    }

    /**
     * The entries of one batch.
     *
     * @param stretch the condition for the entries that it chooses from
     * @param last whether it takes all that are left there, and not just the {@code keys} lowest
     */
    record Share(String stretch, long keys, boolean last) {}

    /** @param age of the oldest entry */
    record Backlog(long keys, Duration age) {
        static final Backlog NONE = new Backlog(0, Duration.ZERO);
    }

    boolean exists() {
        return source.test(
                "select to_regclass(?) is not null and to_regclass(?) is not null", names.queue(), names.position());
    }

    List<Column> key() {
        if (key == null) {
            key = Catalog.columns(source, TableName.parse(names.queue())).stream()
                    .filter(column -> column.name().startsWith("key_"))
                    .toList();
        }
        return key;
    }

    private String keyNames() {
        return Quote.names(Column.names(key()));
    }

    /** A query for the keys that wait. */
    String waitingKeys() {
        return "select distinct " + keyNames() + " from " + names.queue() + " where unkeyed is null";
    }

    /** The keys of the entries that wait, or of the first so many. */
    List<List<String>> someWaiting() {
        return Keys.read(
                source,
                "select %s from %s where unkeyed is null limit %d"
                        .formatted(Keys.asText(key()), names.queue(), MOST_LOOKED_AT));
    }

    Backlog backlog() {
        return source.one(
                """
                select count(*), extract(epoch from clock_timestamp() - min(since)) * 1000
                from (select min(queued_at) as since from %s where unkeyed is null group by %s) keys
                """.formatted(names.queue(), keyNames()),
                row -> new Backlog(row.number(1), Duration.ofMillis(Math.max(0, row.number(2)))));
    }

    /** The tables with a change that belongs to no key, spelled as in a {@link Seal}. */
    List<String> unkeyed() {
        return source.list("""
                select format('%%s.%%I', relnamespace::regnamespace, relname) from pg_class
                where oid = any(array(select distinct unkeyed from %s where unkeyed is not null))
                """.formatted(names.queue()), row -> row.text(1));
    }

    /** Cuts what is queued now into batches. What comes later waits for the next run, so that this one ends. */
    List<Share> shares(int batchSize) {
        long pages = Math.max(STRETCH_PAGES, batchSize / KEYS_TO_A_PAGE);
        List<Share> shares = new ArrayList<>();
        source.list(
                        """
                        select stretch, count(*), max(newest)::text from (
                            select (ctid::text::point)[0]::bigint / %d as stretch, max(queued_at) as newest
                            from %s where unkeyed is null group by 1, %s) keys
                        group by 1 order by 1
                        """.formatted(pages, names.queue(), keyNames()),
                        row -> new Share(
                                "ctid >= '(%d,0)' and ctid < '(%d,0)' and unkeyed is null and queued_at <= %s"
                                        .formatted(
                                                row.number(1) * pages,
                                                (row.number(1) + 1) * pages,
                                                Quote.literal(row.text(3))),
                                row.number(2),
                                true))
                .forEach(whole -> {
                    for (long left = whole.keys(); left > 0; left -= batchSize) {
                        shares.add(new Share(whole.stretch(), Math.min(left, batchSize), left <= batchSize));
                    }
                });
        return shares;
    }

    /** The last batch whose entries the source has let go of. */
    Optional<String> lastBatch() {
        return source.first(
                "select batch::text from " + names.position() + " where batch is not null", row -> row.text(1));
    }

    /** Opens the transaction of a batch that takes entries, provided that the last to do so is still {@code after}. */
    void begin(String batch, Optional<String> after) {
        source.begin();
        source.execute("set transaction isolation level repeatable read, read write");
        long moved = source.execute(
                "update " + names.position() + " set batch = ?::uuid where batch is not distinct from ?::uuid",
                batch,
                after.orElse(null));
        if (moved != 1) {
            throw new Failure(
                    "another process has just taken from its queue. The batch was rolled back. Run it again.");
        }
    }

    List<List<String>> take(Share share) {
        String descending = key().stream().map(column -> column.sql() + " desc").collect(Collectors.joining(", "));
        String lowest =
                share.last() ? "" : """
                and (%1$s) <= (select * from (select distinct %1$s from %2$s where %3$s order by %1$s limit %4$d) lowest
                    order by %5$s limit 1)""".formatted(keyNames(), names.queue(), share.stretch(), share.keys(), descending);
        List<List<String>> keys = Keys.read(
                source, """
                with taken as (delete from %s where %s %s returning %s)
                select %s from (select distinct %4$s from taken order by %4$s) keys
                """.formatted(names.queue(), share.stretch(), lowest, keyNames(), Keys.asText(key())));
        onlyRead();
        return keys;
    }

    void takeAll() {
        source.execute("delete from " + names.queue());
        onlyRead();
    }

    void takeUnkeyed() {
        source.execute("delete from " + names.queue() + " where unkeyed is not null");
        onlyRead();
    }

    /** The users' queries come next, and must not be able to write. */
    private void onlyRead() {
        source.execute("set transaction read only");
    }
}

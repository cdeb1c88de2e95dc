package dev.tidemark.load.runid;

import dev.tidemark.Failure;
import dev.tidemark.control.Deliveries;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The link from a staging table to a target, which a load's progress hangs from. It outlasts a renaming or an edit. */
final class Feed {
    private static final long UNSAVED = 0;

    /**
     * What a load is now.
     *
     * @param signature a fingerprint by which it is known under another name
     * @param selection a fingerprint of what it reads
     * @param definition one of that and of how it writes
     */
    record Identity(
            String load,
            String target,
            String staging,
            String signature,
            String selection,
            String definition,
            Write write,
            List<String> key) {}

    private record Stored(
            long id,
            String load,
            String staging,
            String signature,
            String write,
            List<String> key,
            boolean hadRows,
            @Nullable Long untaggedThrough) {}

    private final Session warehouse;
    private final RunIdDefinition definition;
    private final Identity identity;
    private final List<Stored> others;
    private @Nullable Stored stored;

    Feed(Session warehouse, RunIdDefinition definition, Identity identity) {
        this.warehouse = warehouse;
        this.definition = definition;
        this.identity = identity;
        List<Stored> all = warehouse.list(
                "select id, load, staging, signature, write, key, had_rows, untagged_through from tidemark.feed where target = ? order by id",
                row -> new Stored(
                        row.number(1),
                        row.text(2),
                        row.text(3),
                        row.text(4),
                        row.text(5),
                        row.texts(6),
                        row.flag(7),
                        row.numberOrNull(8)),
                identity.target());
        Stored own = all.stream()
                .filter(feed -> likeness(feed) > 0)
                .max(Comparator.comparing(this::likeness))
                .orElse(null);
        this.stored = own;
        this.others = identity.target().isEmpty()
                ? List.of()
                : all.stream().filter(feed -> !feed.equals(own)).toList();
    }

    /** Another name's feed is this load's only if no load of the configuration has that name now. */
    private int likeness(Stored feed) {
        if (feed.load().equals(identity.load())) {
            return 4;
        }
        if (definition.neighbours().contains(feed.load())) {
            return 0;
        }
        if (feed.signature().equals(identity.signature())) {
            return 3;
        }
        if (identity.target().isEmpty()
                || (identity.write() == Write.SQL) != feed.write().equals(Write.SQL.word())) {
            return 0;
        }
        if (feed.staging().equals(identity.staging())) {
            return 2;
        }
        // Its staging may have been renamed too. If the rows turn out to differ, the load stops rather than doubles
        // them.
        boolean stagingIsGone = feed.staging().isEmpty() || !Catalog.exists(warehouse, TableName.parse(feed.staging()));
        return stagingIsGone || identity.write() == Write.SATELLITE ? 1 : 0;
    }

    long id() {
        return stored == null ? UNSAVED : stored.id();
    }

    FeedRunIds runIds() {
        return new FeedRunIds(warehouse, id(), identity, definition.takesEmpty());
    }

    Identity identity() {
        return identity;
    }

    /** Whether the target had rows after the last batch of any of its feeds. */
    boolean targetHadRows() {
        return (stored != null && stored.hadRows()) || others.stream().anyMatch(Stored::hadRows);
    }

    /** Whether a load of this kind has written that table as a satellite. */
    static boolean isSatellite(Session warehouse, TableName table) {
        return warehouse.test(
                "select exists (select from tidemark.feed where write = 'satellite' and ? in (target, target || '_current', target || '_history'))",
                table.toString());
    }

    /** Whether some load of this kind has written or adopted the target. */
    boolean knowsTarget() {
        return stored != null || !others.isEmpty();
    }

    /** Rows that were written one way cannot be continued in another. */
    void refuseOtherShape() {
        Optional<Stored> differing = Optional.ofNullable(stored)
                .or(() -> others.stream()
                        .filter(feed -> !feed.write().equals(Write.SQL.word()))
                        .findFirst())
                .filter(feed -> !feed.write().equals(identity.write().word())
                        || (identity.write().needsKey() && !feed.key().equals(sortedKey())));
        if (differing.isPresent()
                && !identity.target().isEmpty()
                && (stored != null || identity.write() != Write.SQL)) {
            Stored feed = differing.get();
            throw new Failure(
                    "%s holds rows written as '%s'%s, and cannot go on as '%s'%s. Nothing was changed. Undo the edit, name a new target, or drop this one."
                            .formatted(
                                    identity.target(),
                                    feed.write(),
                                    by(feed.key()),
                                    identity.write().word(),
                                    by(sortedKey())));
        }
    }

    private static String by(List<String> key) {
        return key.isEmpty() ? "" : " by (" + String.join(", ", key) + ")";
    }

    private List<String> sortedKey() {
        return identity.key().stream().sorted().toList();
    }

    /** Stores the feed, or its new name and source. */
    void claim() {
        Stored before = stored;
        Stored now = new Stored(
                id(),
                identity.load(),
                identity.staging(),
                identity.signature(),
                identity.write().word(),
                sortedKey(),
                before != null && before.hadRows(),
                before == null ? null : before.untaggedThrough());
        if (now.equals(before)) {
            return;
        }
        long id = before == null
                ? warehouse.number(
                        "insert into tidemark.feed (load, staging, signature, write, key, target) values (?, ?, ?, ?, ?, ?) returning id",
                        now.load(),
                        now.staging(),
                        now.signature(),
                        now.write(),
                        now.key(),
                        identity.target())
                : warehouse.number(
                        "update tidemark.feed set (load, staging, signature, write, key) = (?, ?, ?, ?, ?) where id = ? returning id",
                        now.load(),
                        now.staging(),
                        now.signature(),
                        now.write(),
                        now.key(),
                        before.id());
        stored = new Stored(
                id,
                now.load(),
                now.staging(),
                now.signature(),
                now.write(),
                now.key(),
                now.hadRows(),
                now.untaggedThrough());
    }

    /** Gives a batch its run ID, and notes whose it is. */
    long beginBatch(String attempt) {
        long targetRunId = Deliveries.nextRunId(warehouse);
        warehouse.execute("insert into tidemark.feed_batch values (?, ?, ?)", id(), targetRunId, attempt);
        return targetRunId;
    }

    /** Whether the last batch was that attempt's. */
    boolean wasLoadedBy(String attempt) {
        return warehouse
                .first(
                        "select attempt from tidemark.feed_batch where feed = ? order by target_run_id desc limit 1",
                        row -> row.text(1),
                        id())
                .equals(Optional.of(attempt));
    }

    /** Only the last batch's word counts, whichever feed it belonged to. */
    void noteTargetRows(boolean hasRows) {
        warehouse.execute(
                "update tidemark.feed set had_rows = ? where target = ? and had_rows <> ?",
                hasRows,
                identity.target(),
                hasRows);
    }

    /** A condition for the target's rows that no other feed wrote. */
    String ownRows() {
        return others.isEmpty()
                ? "true"
                : "(%s in (select target_run_id from tidemark.feed_batch where feed = any(%s))) is not true"
                        .formatted(Quote.name(definition.tm().of(TmColumns.RUN_ID)), otherIds());
    }

    private String otherIds() {
        return Quote.array(
                others.stream().map(feed -> String.valueOf(feed.id())).toList());
    }

    /** Keys are leaving a hub that other feeds may have seen too: each goes through its run IDs again on its next run. */
    void askOthersAgain(Change change) {
        String affected = "feed = any(%s) and run_id >= %d".formatted(otherIds(), change.from());
        warehouse
                .first(
                        "select run_id from tidemark.feed_run_id where left_rows < loaded_rows and " + affected
                                + " limit 1",
                        row -> row.number(1))
                .ifPresent(purged -> {
                    throw BadRunId.unmendable(identity.load(), change, purged);
                });
        warehouse.execute("update tidemark.feed_run_id set definition = '' where " + affected);
    }

    /** Whether the target may have rows of that run ID that do not say so. */
    boolean isUntagged(long runId) {
        return stored != null && stored.untaggedThrough() != null && runId <= stored.untaggedThrough();
    }

    void markUntagged(long through) {
        warehouse.execute("update tidemark.feed set untagged_through = ? where id = ?", through, id());
    }

    /** For a target that was dropped or emptied. What was skipped stays so. */
    void forgetTarget() {
        String feeds = "feed in (select id from tidemark.feed where target = ?)";
        warehouse.execute("delete from tidemark.feed_run_id where not skipped and " + feeds, identity.target());
        warehouse.execute(
                "update tidemark.feed_run_id set loaded_rows = null, left_rows = null where " + feeds,
                identity.target());
        warehouse.execute("delete from tidemark.feed_batch where " + feeds, identity.target());
        warehouse.execute(
                "update tidemark.feed set had_rows = false, untagged_through = null where target = ?",
                identity.target());
    }
}

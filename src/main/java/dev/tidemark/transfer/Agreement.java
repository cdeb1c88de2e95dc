package dev.tidemark.transfer;

import dev.tidemark.control.Counts;
import dev.tidemark.database.DatabaseFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a target agree with a set of rows, within a scope, writing only what differs. Upsert, append, replace, mirror,
 * reload, audit, refresh, net change and repair are all this; {@link #compare} is its read-only twin. Rows match by
 * the target's key or, without one, as a multiset. Call it inside a transaction.
 */
public final class Agreement {
    private final Target target;
    private final Rows rows;
    private String scope = "true";
    private @Nullable Rows elsewhere;
    private boolean checksumsFirst;
    private @Nullable String spread;
    private boolean overlookAdded;
    private boolean emptyScope;
    private boolean likelyEqual;
    private Optional<Checksum> sourceChecksum = Optional.empty();
    private Consumer<Difference> guard = difference -> {};

    private Agreement(Target target, Rows rows) {
        this.target = target;
        this.rows = rows;
    }

    public static Agreement of(Target target, Rows rows) {
        return new Agreement(target, rows);
    }

    /** The target's rows that these rows answer for, as a condition on {@code tm_rows}. Only those can be found extra. Default: all. */
    public Agreement within(String condition) {
        scope = condition;
        return this;
    }

    /** Where to look for a key that the scope has and the rows lack. Found there, it has moved, and is not deleted. */
    public Agreement movedAmong(Rows wider) {
        elsewhere = wider;
        return this;
    }

    /**
     * Compares checksums before moving rows, where that is likely to pay. The source must be holding a snapshot.
     *
     * @param expression what to cut the rows into ranges by, best an indexed column; null for the key
     */
    public Agreement checksumsFirst(@Nullable String expression) {
        checksumsFirst = true;
        spread = expression;
        return this;
    }

    /** Without a key, lets a row that was loaded before a column was added still match its twin in the source. */
    public Agreement overlookingAddedColumns() {
        overlookAdded = true;
        return this;
    }

    /** For a caller that knows the target to have no row within the scope: tries copying the rows straight in. */
    public Agreement intoEmptyScope() {
        emptyScope = true;
        return this;
    }

    /** With {@link #checksumsFirst}: is quicker when nothing differs, and takes one more pass when something does. */
    public Agreement likelyEqual() {
        likelyEqual = true;
        return this;
    }

    /** Sees the difference before anything is written, and throws to stop. */
    public Agreement guardedBy(Consumer<Difference> check) {
        guard = guard.andThen(check);
        return this;
    }

    /** Guards against shrinking the rows within the scope. */
    public Agreement guardedBy(ShrinkGuard shrink) {
        return guardedBy(found -> shrink.check(found.missing(), found.extra(), () -> covered(scope)));
    }

    /** The number of the target's rows that meet a condition. */
    public long covered(String condition) {
        return target.warehouse().number("select count(*) from " + target.sql() + " tm_rows where " + condition);
    }

    public Counts apply(Writes writes) {
        boolean keyIsSafe = target.key().isEmpty() || rows.isUniqueBy(target.key()) || target.guardsKey();
        if (keyIsSafe && target.isEmpty()) {
            long copied = target.append(rows);
            target.buildIndexes();
            return Counts.appended(copied);
        }
        target.buildIndexes();
        Optional<Long> appended = emptyScope ? appendIfNew() : Optional.empty();
        if (appended.isPresent()) {
            return Counts.appended(appended.get());
        }
        Difference difference = compare(writes == Writes.ALL);
        guard.accept(difference);
        return target.during("writing", () -> difference.write(writes));
    }

    /** A key may be in the target outside the scope. Its unique index tells, provided that it does so at once. */
    private Optional<Long> appendIfNew() {
        boolean worthTrying = (target.key().isEmpty() || target.guardsKey())
                && target.warehouse()
                        .test(
                                "select not exists (select from pg_index where indrelid = ?::regclass and not indimmediate)",
                                target.sql());
        return worthTrying
                ? target.warehouse().unless(DatabaseFailure.UNIQUE_VIOLATION, () -> target.append(rows))
                : Optional.empty();
    }

    /** The checksum of the rows, if comparing them has worked it out. */
    public Optional<Checksum> sourceChecksum() {
        return sourceChecksum;
    }

    /** Finds the rows that are missing, changed and extra. It writes only temporary tables. */
    public Difference compare() {
        return compare(true);
    }

    private Difference compare(boolean findExtra) {
        Optional<Checksums.Suspects> suspects = checksumsFirst
                ? target.during(
                        "comparing checksums of",
                        () -> new Checksums(target, rows, scope).suspects(spread, likelyEqual))
                : Optional.empty();
        String narrowed = suspects.map(Checksums.Suspects::condition).orElse("true");
        var stage = new Stage(target, rows.where(narrowed));
        var matching = new Matching(target, stage, target.written(rows.columns()), "(" + scope + ") and " + narrowed);
        boolean partial = suspects.isPresent() || !scope.equals("true");
        String found = target.during(
                "comparing rows of",
                () -> target.key().isEmpty()
                        ? matching.byContent(overlookAdded ? target.addedColumns() : List.of())
                        : matching.byKey(rows.isUniqueBy(target.key()), findExtra, partial));
        if (findExtra && elsewhere != null && !target.key().isEmpty()) {
            matching.findMoved(found, elsewhere);
        }
        sourceChecksum = suspects.map(Checksums.Suspects::source);
        long read = sourceChecksum.map(Checksum::rows).orElse(stage.count());
        return new Difference(target, target.written(rows.columns()), found, read);
    }
}

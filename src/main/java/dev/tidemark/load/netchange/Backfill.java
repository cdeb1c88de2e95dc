package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Event;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Task;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A load's backfill: batches of keys that join its queue one by one. They stay in the warehouse even then, so that a
 * move costs the source nothing, and a batch is marked as loaded in the transaction that loads it.
 */
public final class Backfill {
    private final LoadRun run;
    private final Session warehouse;
    private final String load;

    public Backfill(LoadRun run) {
        this.run = run;
        this.warehouse = run.warehouse();
        this.load = run.load().name();
    }

    record Batch(int number, long keys) {}

    /** Moves up to that many batches, whether or not earlier ones are still waiting. */
    public static Task moveTask(int most) {
        return Task.of("backfill move", run -> new Backfill(run).planMove(most));
    }

    public static Task cancelTask() {
        return Task.of(
                "backfill cancel", run -> List.of(Piece.bookkeeping("cancel the backfill", new Backfill(run)::cancel)));
    }

    private List<Piece> planMove(int most) {
        List<Integer> next = warehouse.list(
                "select number from tidemark.backfill_batch where load = ? and moved_at is null order by number limit ?",
                row -> (int) row.number(1),
                load,
                most);
        if (next.isEmpty()) {
            run.report("No batch is left to move.");
            return List.of();
        }
        return List.of(move(next));
    }

    /** Makes the batches with these numbers part of the queue. */
    public Piece move(List<Integer> numbers) {
        String which = numbers.size() == 1
                ? "backfill batch " + numbers.get(0)
                : Words.count(numbers.size(), "backfill batch");
        return Piece.bookkeeping("move " + which, () -> {
            long batches = status().orElseThrow().batches();
            for (int number : numbers) {
                long keys = warehouse.number(
                        "update tidemark.backfill_batch set moved_at = ? where load = ? and number = ? returning key_count",
                        run.now(),
                        load,
                        number);
                run.event(
                        Event.BACKFILL_MOVED,
                        "backfill batch %s of %s joined the queue, with %s."
                                .formatted(Words.number(number), Words.number(batches), Words.count(keys, "key")),
                        Map.of("batch", number, "batches", batches, "keys", keys));
            }
        });
    }

    private void cancel() {
        if (status().filter(BackfillStatus::underWay).isEmpty()) {
            run.report("No backfill is under way.");
            return;
        }
        long dropped =
                warehouse.execute("delete from tidemark.backfill_batch where load = ? and moved_at is null", load);
        warehouse.execute("update tidemark.backfill set cancelled = true, covers = null where load = ?", load);
        run.report("Dropped " + Words.count(dropped, "batch") + ". Any that was moved is still loaded.");
    }

    Optional<BackfillStatus> status() {
        return BackfillStatus.find(warehouse, load);
    }

    void requireNoneUnderWay() {
        status().filter(BackfillStatus::underWay).ifPresent(status -> {
            throw new Failure("a backfill is under way: " + status + ". Nothing was changed. Let it finish, or type:"
                    + " tidemark backfill cancel " + load);
        });
    }

    /**
     * Stores a new backfill in place of the last.
     *
     * @param covers the {@link NetChangeRun#coverage} under which these batches leave the load whole, if they do
     * @param batches a query for the number, the key count and the keys of each
     * @return whether there are any
     */
    boolean replace(String keyedBy, @Nullable String covers, String batches) {
        forget();
        warehouse.execute(
                "insert into tidemark.backfill (load, made_at, keyed_by, covers) values (?, ?, ?, ?)",
                load,
                run.now(),
                keyedBy,
                covers);
        long made = warehouse.execute("insert into tidemark.backfill_batch (load, number, key_count, keys) select "
                + Quote.literal(load) + ", * from (" + batches + ") batches");
        if (made == 0) {
            forget();
            run.report("No key is left for a backfill.");
            return false;
        }
        run.report("Made %s of %s in all. The step {move_batch: %s} moves them, or: tidemark backfill move %3$s"
                .formatted(
                        Words.count(made, "backfill batch"),
                        Words.count(status().orElseThrow().keys(), "key"),
                        load));
        return true;
    }

    /** The batches that are in the queue. */
    List<Batch> waiting(String keyedBy) {
        return warehouse.list("""
                select number, key_count from tidemark.backfill_batch join tidemark.backfill using (load)
                where load = ? and keyed_by = ? and moved_at is not null and loaded_at is null order by number
                """, row -> new Batch((int) row.number(1), row.number(2)), load, keyedBy);
    }

    /** A query for the keys of a batch, in the queue's key columns. */
    String keysQuery(Batch batch, List<Column> key) {
        return IntStream.range(0, key.size())
                .mapToObj(i -> "unnest(keys[:][%1$d:%1$d])::%2$s as %3$s"
                        .formatted(i + 1, key.get(i).type(), key.get(i).sql()))
                .collect(Collectors.joining(
                        ", ",
                        "select ",
                        " from tidemark.backfill_batch where load = " + Quote.literal(load) + " and number = "
                                + batch.number()));
    }

    List<List<String>> keys(Batch batch, List<Column> key) {
        return Keys.read(warehouse, "select " + Keys.asText(key) + " from (" + keysQuery(batch, key) + ") keys");
    }

    /** Call it in the batch's own transaction. True if it was the last, and the load is now whole. */
    boolean loaded(Batch batch) {
        warehouse.execute(
                "update tidemark.backfill_batch set loaded_at = ?, keys = null where load = ? and number = ?",
                run.now(),
                load,
                batch.number());
        BackfillStatus status = status().orElseThrow();
        if (status.underWay() || status.cancelled()) {
            return false;
        }
        run.event(
                Event.BACKFILL_DONE,
                "the backfill is done: " + Words.count(status.keys(), "key") + " in "
                        + Words.count(status.batches(), "batch") + ".",
                Map.of("batches", status.batches(), "keys", status.keys()));
        return warehouse.test("select covers is not null from tidemark.backfill where load = ?", load);
    }

    /** Rows are being written under this coverage. If the backfill was made for another, it cannot vouch for them. */
    void noteCoverage(String coverage) {
        warehouse.execute("update tidemark.backfill set covers = null where load = ? and covers <> ?", load, coverage);
    }

    void forgetUnless(String keyedBy) {
        warehouse.execute("delete from tidemark.backfill where load = ? and keyed_by <> ?", load, keyedBy);
    }

    void forget() {
        warehouse.execute("delete from tidemark.backfill where load = ?", load);
    }
}

package dev.tidemark.job.check;

import dev.tidemark.Failure;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Load;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import dev.tidemark.transfer.TargetSite;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Tries SQL that reads targets which no run has made yet. Each one that it misses is created as its load would create
 * it, under a savepoint that is always rolled back, so nobody else ever sees it.
 */
final class StandIns {
    /**
     * @param makers the loads whose targets it needed
     * @param awaited a load whose table or view it needed, and which could not be stood in for
     */
    record Outcome(List<Load> makers, Optional<Load> awaited, Optional<Failure> failure) {}

    private final Setup setup;
    private final Session warehouse;
    private final Consumer<Load> examine;
    private final Map<TableName, Load> unmade = new HashMap<>();
    private final Map<TableName, TargetDesign> designs = new HashMap<>();

    /** @param examine checks a load, if that is still to do, which makes its designs known through {@link #learn} */
    StandIns(Setup setup, Session warehouse, Consumer<Load> examine) {
        this.setup = setup;
        this.warehouse = warehouse;
        this.examine = examine;
        for (Load load : setup.loads().values()) {
            load.targets().stream().filter(this::isMissing).forEach(target -> unmade.putIfAbsent(target, load));
        }
    }

    private boolean isMissing(TableName table) {
        return warehouse.test(
                "select not exists (select from pg_class c join pg_namespace n on n.oid = c.relnamespace"
                        + " where n.nspname = ? and c.relname = ?)",
                table.schema(),
                table.name());
    }

    List<TableName> unmade() {
        return List.copyOf(unmade.keySet());
    }

    void learn(List<TargetDesign> asked) {
        asked.forEach(design -> designs.put(design.name(), design));
    }

    Outcome attempt(Runnable work) {
        Map<TableName, Load> needed = new LinkedHashMap<>();
        while (true) {
            Optional<Failure> failure = undone(() -> {
                needed.forEach((table, load) -> Target.prepare(
                        new TargetSite(warehouse, load.name(), Optional.empty(), setup.console(), change -> {}),
                        Objects.requireNonNull(designs.get(table))));
                work.run();
            });
            TableName missed = failure.flatMap(this::missedTarget).orElse(null);
            if (missed == null) {
                return new Outcome(List.copyOf(needed.values()), Optional.empty(), failure);
            }
            Load maker = Objects.requireNonNull(unmade.get(missed));
            examine.accept(maker);
            if (needed.put(missed, maker) != null || !designs.containsKey(missed)) {
                return new Outcome(List.copyOf(needed.values()), Optional.of(maker), Optional.empty());
            }
        }
    }

    /** Does the work, takes back whatever it did, and gives its failure. */
    Optional<Failure> undone(Runnable work) {
        warehouse.execute("savepoint tm_check");
        try {
            work.run();
            return Optional.empty();
        } catch (Failure failure) {
            return Optional.of(failure);
        } finally {
            warehouse.execute("rollback to savepoint tm_check; release savepoint tm_check");
        }
    }

    /** The target that the server did not find, or one of whose views it did not. */
    private Optional<TableName> missedTarget(Failure failure) {
        if (!(failure instanceof DatabaseFailure refused) || !refused.state().equals(DatabaseFailure.UNDEFINED_TABLE)) {
            return Optional.empty();
        }
        return unmade.keySet().stream()
                .filter(target -> mention(target).matcher(refused.reason()).find())
                .max(Comparator.comparingInt(target -> target.toString().length()));
    }

    private static Pattern mention(TableName target) {
        String schema =
                "(" + Pattern.quote(target.schema() + ".") + ")" + ("public".equals(target.schema()) ? "?" : "");
        return Pattern.compile("(?<![\\w.])" + schema + Pattern.quote(target.name())
                + "(_current|_history|_latest|_postings)?(?![\\w.])");
    }
}

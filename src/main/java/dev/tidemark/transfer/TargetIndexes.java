package dev.tidemark.transfer;

import dev.tidemark.database.Aside;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Catalog.Index;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The indexes of a target. Building one lets readers pass, but declaring a primary key does not. So the key begins as
 * a unique index, and is declared at the first moment that no reader is in the way.
 */
final class TargetIndexes {
    private final Session warehouse;
    private final TargetDesign design;
    private final TableName table;
    private final boolean made;
    private List<Index> present;

    TargetIndexes(Session warehouse, TargetDesign design, boolean made) {
        this.warehouse = warehouse;
        this.design = design;
        this.table = design.name();
        this.made = made;
        this.present = Catalog.indexes(warehouse, table);
    }

    private Optional<Index> keyIndex() {
        return present.stream()
                .filter(index -> index.unique() && Set.copyOf(index.columns()).equals(Set.copyOf(design.key())))
                .findFirst();
    }

    /** Whether the table refuses a key twice, or will by the time that a batch which builds its indexes commits. */
    boolean guardKey() {
        return made || keyIndex().isPresent();
    }

    /** The columns and expressions that are indexed. */
    List<String> columns() {
        return present.stream()
                .flatMap(index -> index.columns().stream())
                .distinct()
                .toList();
    }

    /** The statements that would build what is missing. Another's table keeps the indexes that it has. */
    List<String> missing() {
        List<String> statements = new ArrayList<>();
        if (!made) {
            return statements;
        }
        if (!design.key().isEmpty() && keyIndex().isEmpty()) {
            statements.add("create unique index on " + table.sql() + " (" + Quote.names(design.key()) + ")");
        }
        for (String elements : design.indexes()) {
            if (!isIndexed(elements)) {
                statements.add("create index " + (elements.startsWith("(") ? Quote.name(nameFor(elements)) : "")
                        + " on " + table.sql() + " (" + elements + ")");
            }
        }
        return statements;
    }

    private boolean isIndexed(String elements) {
        return present.stream()
                .anyMatch(index -> index.name().equals(nameFor(elements))
                        || (Quote.names(index.columns()) + ",").startsWith(elements + ","));
    }

    /** The server respells an expression, so its index is recognised by name. */
    private String nameFor(String elements) {
        return "tm_" + Integer.toHexString((table + elements).hashCode());
    }

    void build() {
        missing().forEach(warehouse::execute);
        present = Catalog.indexes(warehouse, table);
    }

    /** Builds the last one on another session, while this one builds the rest. Call it outside a batch. */
    void buildSideBySide(Supplier<Session> another) {
        List<String> statements = missing();
        if (statements.size() < 2) {
            build();
            return;
        }
        Session other = another.get();
        // In a transaction, so that a build which outlives its process cannot commit beside the next run's.
        try (var last = new Aside<>(
                other, () -> other.transaction(() -> other.execute(statements.get(statements.size() - 1))))) {
            statements.subList(0, statements.size() - 1).forEach(warehouse::execute);
            last.await();
        }
        present = Catalog.indexes(warehouse, table);
    }

    /** Call it outside a batch. With a reader in the way it leaves the declaration to the next run. */
    void declareKey() {
        Optional<Index> unique = keyIndex();
        if (!made || unique.isEmpty() || present.stream().anyMatch(Index::primary)) {
            return;
        }
        try {
            warehouse.changeSchema(
                    Duration.ZERO,
                    () -> warehouse.execute("alter table " + table.sql() + " add primary key using index "
                            + Quote.name(unique.get().name())));
            present = Catalog.indexes(warehouse, table);
        } catch (DatabaseFailure failure) {
            if (!failure.state().equals(DatabaseFailure.LOCK_NOT_AVAILABLE)) {
                throw failure;
            }
        }
    }
}

package dev.tidemark.load;

import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.TargetRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What {@code check} asks of the folders and tables in which a load keeps its deliveries. */
public final class Storage {
    private Storage() {}

    /** Why no file could be written to a folder, with the fix. A missing folder will be made. */
    public static Optional<String> whyUnwritable(Path folder) {
        Path nearest = folder;
        while (!Files.exists(nearest) && nearest.getParent() != null) {
            nearest = nearest.getParent();
        }
        if (!Files.isDirectory(nearest)) {
            return Optional.of(nearest + " is not a folder. Move it away, or name another.");
        }
        return Files.isWritable(nearest)
                ? Optional.empty()
                : Optional.of("let " + System.getProperty("user.name") + " write to " + nearest + ".");
    }

    /** Advises an index on the column that picks a delivery, unless the table has one or Tidemark will build it. */
    public static void adviseIndex(Session warehouse, TableName table, Column column, Findings findings) {
        if (TargetRecord.find(warehouse, table).filter(TargetRecord::made).isEmpty()
                && Catalog.indexes(warehouse, table).stream()
                        .noneMatch(index -> index.columns().get(0).equals(column.name()))) {
            findings.advice("whatever picks rows by %s reads all of %s. To spare that: create index on %s (%s);"
                    .formatted(column.name(), table, table.sql(), column.sql()));
        }
    }
}

package dev.tidemark.load.runid;

import dev.tidemark.control.Fingerprint;
import dev.tidemark.database.SqlText;
import dev.tidemark.database.TableName;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Tunable;
import dev.tidemark.transfer.Selection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run-ID load as the file declares it.
 *
 * @param target only a statement may have none
 * @param key empty for none, or for the primary key of a source that is read whole
 * @param neighbours the names of the file's other loads that write the same target
 * @param stagers those that write its source
 */
record RunIdDefinition(
        String load,
        Selection selection,
        Optional<TableName> target,
        Write write,
        @Nullable String runId,
        List<String> key,
        List<String> ignore,
        Optional<SqlText> orderBy,
        boolean full,
        Optional<SqlText> statement,
        int perTransaction,
        TmColumns tm,
        Set<String> neighbours,
        Set<String> stagers) {

    /** The value of {@code run_ids_per_transaction} that reads the whole source as one delivery. */
    static final int WHOLE_SOURCE = -1;

    int perTransaction(LoadRun run) {
        return run.setting(Tunable.RUN_IDS_PER_TRANSACTION).orElse(perTransaction);
    }

    /** Whether a delivery with no rows means anything to the target, or to the next load of its chain. */
    boolean takesEmpty() {
        return full || write == Write.APPEND;
    }

    /** The source with all its columns: the run ID and {@code order_by} may be among those that are not loaded. */
    Selection everyColumn() {
        return new Selection(selection.table(), selection.query(), selection.where(), List.of());
    }

    /** @param staging the table that the run IDs come from, if that is known */
    Feed.Identity identity(LoadRun run, Optional<TableName> staging) {
        String table = selection.table() == null
                ? ""
                : TableName.parse(selection.table()).orInPublic().toString();
        String reads =
                fingerprint(table, text(run, selection.query()), text(run, selection.where()), String.valueOf(runId));
        String rules = write == Write.SQL
                ? reads
                : fingerprint(
                        reads,
                        selection.columns(),
                        ignore.stream().sorted().toList(),
                        text(run, orderBy.orElse(null)),
                        full);
        // Without a target, only its statement tells a load from another on the same staging.
        String signature = target.isPresent() ? reads : fingerprint(reads, text(run, statement.orElse(null)));
        return new Feed.Identity(
                load,
                target.map(TableName::toString).orElse(""),
                staging.map(TableName::toString).orElse(""),
                signature,
                reads,
                rules,
                write,
                key);
    }

    private static String text(LoadRun run, @Nullable SqlText sql) {
        return sql == null ? "" : sql.with(run.properties());
    }

    /** Short, since every loaded run ID stores two. */
    private static String fingerprint(Object... parts) {
        return Fingerprint.of(parts).substring(0, 16);
    }
}

package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Quote;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.Agreement;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An export as one attempt found it in the source.
 *
 * @param selected its rows, whatever their parents
 * @param parentKey the columns of those rows that hold the parent's key
 */
record ExportRun(Export declared, Parent parent, Rows selected, List<String> parentKey) {
    static ExportRun of(Export export, Parent parent, Map<String, String> properties) {
        Rows rows = export.selection().rows(parent.source(), properties);
        List<String> parentKey = export.isParent() ? parent.keyNames() : export.parentKey();
        if (parentKey.size() != parent.key().size()) {
            throw new Failure(
                    "the 'parent_key' of %s has %s, but the key of %s is %s. Name one for each, in that order."
                            .formatted(
                                    export.target(),
                                    Words.count(parentKey.size(), "column"),
                                    parent.table(),
                                    Quote.names(parent.keyNames())));
        }
        if (!export.selection().columns().isEmpty() && !rows.names().containsAll(parentKey)) {
            throw new Failure("the 'columns' of " + export.target() + " must include " + Quote.names(parentKey)
                    + ", by which its rows are found when their parent changes.");
        }
        rows.columns(parentKey);
        return new ExportRun(export, parent, rows, parentKey);
    }

    TableName name() {
        return declared.target();
    }

    TargetDesign design() {
        List<String> key = declared.key().orElse(declared.isParent() ? parentKey : selected.primaryKey());
        selected.columns(key);
        TargetDesign design = TargetDesign.of(name(), selected.columns(), key)
                .requiring(parentKey)
                .indexedLater();
        return Catalog.beginsWith(key, parentKey) ? design : design.withIndex(Quote.names(parentKey));
    }

    /** The rows of the parents that pass the filter and meet a condition. */
    Rows rowsWhere(String condition) {
        if (!declared.isParent()) {
            return selected.where("(" + Quote.names(parentKey) + ") in (" + parent.keysWhere(condition) + ")");
        }
        // Added to the query's own WHERE, since these may name columns that the export leaves out.
        String joint = declared.selection().where() == null ? " where " : " and ";
        return new Rows(
                selected.source(),
                selected.query() + joint + parent.filter() + " and " + condition,
                selected.columns(),
                selected.primaryKey());
    }

    Agreement everything(Target target) {
        return Agreement.of(target, rowsWhere("true")).checksumsFirst(null);
    }

    /** For the parents with these keys, of which the source still has those that are {@code passing}. */
    Agreement among(Target target, List<List<String>> keys, List<List<String>> passing) {
        Rows rows = selected.where(Keys.among(selected.source(), selected.columns(parentKey), passing));
        return Agreement.of(target, rows).within(scope(target, keys));
    }

    /** Those of the keys for which the target has rows, as it spells them. */
    List<List<String>> present(Target target, List<List<String>> keys) {
        return Keys.read(
                target.warehouse(),
                "select %s from %s where %s group by %s"
                        .formatted(
                                Keys.asText(storedKey(target)),
                                target.sql(),
                                scope(target, keys),
                                Quote.names(parentKey)));
    }

    private String scope(Target target, List<List<String>> keys) {
        return Keys.among(new PostgresSource(target.warehouse()), storedKey(target), keys);
    }

    /** A condition on the target's rows: their parent's key is in {@code from}, which has the queue's key columns. */
    String listedIn(Target target, String from) {
        List<Column> stored = storedKey(target);
        return IntStream.range(0, stored.size())
                .mapToObj(i -> Capture.keyColumn(i) + "::"
                        + Capture.widest(stored.get(i).bareType()))
                .collect(Collectors.joining(
                        ", ", "(" + Quote.names(parentKey) + ") in (select ", " from " + from + ")"));
    }

    private List<Column> storedKey(Target target) {
        return target.stored(selected.columns(parentKey));
    }
}

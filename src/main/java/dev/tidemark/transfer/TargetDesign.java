package dev.tidemark.transfer;

import dev.tidemark.database.Column;
import dev.tidemark.database.TableName;
import java.util.ArrayList;
import java.util.List;

/**
 * The table that a load needs.
 *
 * @param columns the source's columns in their order, then any that the load adds
 * @param key the primary key; empty for none
 * @param required the columns that even a table which Tidemark did not make must have; the key's always are
 * @param indexes what goes between the brackets of each further index: quoted names, or an expression in brackets
 * @param indexLater whether an empty table gets its indexes only after its first rows, by {@link Target#buildIndexes}
 * @param exclusive whether rows that Tidemark did not write stop the load until it adopts them
 */
public record TargetDesign(
        TableName name,
        List<Column> columns,
        List<String> key,
        List<String> required,
        List<String> indexes,
        boolean indexLater,
        boolean exclusive) {

    public static TargetDesign of(TableName name, List<Column> columns, List<String> key) {
        return new TargetDesign(name, columns, key, key, List.of(), false, false);
    }

    public TargetDesign requiring(List<String> names) {
        List<String> all = new ArrayList<>(required);
        all.addAll(names);
        return new TargetDesign(name, columns, key, all, indexes, indexLater, exclusive);
    }

    public TargetDesign withIndex(String elements) {
        List<String> all = new ArrayList<>(indexes);
        all.add(elements);
        return new TargetDesign(name, columns, key, required, all, indexLater, exclusive);
    }

    public TargetDesign indexedLater() {
        return new TargetDesign(name, columns, key, required, indexes, true, exclusive);
    }

    public TargetDesign exclusive(boolean isExclusive) {
        return new TargetDesign(name, columns, key, required, indexes, indexLater, isExclusive);
    }
}

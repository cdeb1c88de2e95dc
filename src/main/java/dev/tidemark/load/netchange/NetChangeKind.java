package dev.tidemark.load.netchange;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.database.SqlText;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import dev.tidemark.load.Load;
import dev.tidemark.load.Tunable;
import dev.tidemark.transfer.Selection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Reads {@code kind: net-change}. */
public final class NetChangeKind implements Kind {
    private static final int DEFAULT_BATCH_SIZE = 20_000;

    private static final Key<TableName> TABLE =
            new Key<>("table", Shape.parsed(TableName::parse), "The parent table, as schema.table.");
    private static final Key<List<String>> KEY =
            new Key<>("key", Shape.NAMES, "The columns that identify a parent. Default: its primary key.");
    private static final Key<List<String>> PARENT_KEY =
            new Key<>("parent_key", Shape.NAMES, "The columns that hold the parent's key, in its order.");
    private static final Key<List<Section>> EXPORTS = new Key<>(
            "exports",
            Shape.listOf(Shape.section(Selection.keysAnd(Definition.TARGET, PARENT_KEY, Definition.KEY))),
            "The targets: each the parent table, or a `table` or `query` with `parent_key`.");
    private static final Key<Integer> BATCH_SIZE = Tunable.BATCH_SIZE.key("Keys to a batch. Default: 20000.");
    private static final Key<List<TableName>> UNCAPTURED = new Key<>(
            "uncaptured",
            Shape.listOf(Shape.parsed(TableName::parse)),
            "Tables that a query or filter reads, and whose changes may wait for the parent's next change.");

    @Override
    public String name() {
        return "net-change";
    }

    @Override
    public String again(String load) {
        return "refresh " + load;
    }

    @Override
    public List<Key<?>> keys() {
        return List.of(Definition.SOURCE, TABLE, Selection.WHERE, KEY, EXPORTS, BATCH_SIZE, UNCAPTURED);
    }

    @Override
    public Load read(Definition definition, Section section, Config config) {
        if (definition.source().filter(source -> !source.isPostgres()).isPresent()) {
            throw section.fault(Definition.SOURCE, "a net-change load needs a PostgreSQL source, for its triggers.");
        }
        Collection<String> properties = config.properties().keySet();
        TableName parent = section.require(TABLE);
        List<Export> exports = new ArrayList<>();
        for (Section declared : section.require(EXPORTS)) {
            Export export = export(declared, parent, properties);
            if (exports.stream().anyMatch(other -> other.target().equals(export.target()))) {
                throw declared.fault(Definition.TARGET, "another export has this target. Give each its own.");
            }
            exports.add(export);
        }
        if (exports.isEmpty()) {
            throw section.fault(EXPORTS, "name at least one export.");
        }
        return new NetChangeLoad(
                definition,
                parent,
                section.get(KEY, List.of()),
                section.find(Selection.WHERE).map(sql -> SqlText.read(sql, properties)),
                exports,
                section.get(BATCH_SIZE, DEFAULT_BATCH_SIZE),
                section.get(UNCAPTURED, List.of()));
    }

    private static Export export(Section section, TableName parent, Collection<String> properties) {
        List<String> parentKey = section.get(PARENT_KEY, List.of());
        boolean ofParent = !section.has(Selection.QUERY)
                && section.get(Selection.TABLE, parent).equals(parent);
        if (!ofParent && parentKey.isEmpty()) {
            throw section.fault(PARENT_KEY, "'parent_key' is missing. " + PARENT_KEY.help());
        }
        Selection selection = ofParent
                ? new Selection(
                        parent.sql(),
                        null,
                        section.find(Selection.WHERE)
                                .map(sql -> SqlText.read(sql, properties))
                                .orElse(null),
                        section.get(Selection.COLUMNS, List.of()))
                : Selection.read(section, properties);
        return new Export(section.require(Definition.TARGET), selection, parentKey, section.find(Definition.KEY));
    }
}

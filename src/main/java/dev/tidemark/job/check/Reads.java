package dev.tidemark.job.check;

import dev.tidemark.Failure;
import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Value;
import dev.tidemark.database.Source;
import dev.tidemark.database.SqlText;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Findings;
import dev.tidemark.load.Load;
import dev.tidemark.transfer.Rows;
import dev.tidemark.transfer.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * One table or query that a load reads, whatever its kind. A kind stops at its first fault and needs the warehouse;
 * trying each of these by itself finds the others too.
 */
record Reads(Selection selection, List<String> key) {
    /** The load's own first, then those in its lists, such as a net-change load's exports. */
    static List<Reads> of(Load load, Config config) {
        List<Reads> all = new ArrayList<>();
        Value whole = Objects.requireNonNull(config.named(Setup.LOADS).get(load.name()))
                .value();
        collect(whole.entries(), config, all);
        whole.entries().values().stream()
                .filter(entry -> !entry.value().isMapping())
                .flatMap(entry -> entry.value().items().stream())
                .filter(Value::isMapping)
                .forEach(part -> collect(part.entries(), config, all));
        return all;
    }

    private static void collect(Map<String, Value.Entry> keys, Config config, List<Reads> all) {
        Optional<String> table = find(keys, Selection.TABLE).map(Value::text);
        Optional<SqlText> query = sql(keys, Selection.QUERY, config);
        if (table.isPresent() || query.isPresent()) {
            all.add(new Reads(
                    new Selection(
                            table.orElse(null),
                            query.orElse(null),
                            sql(keys, Selection.WHERE, config).orElse(null),
                            names(keys, Selection.COLUMNS)),
                    names(keys, Definition.KEY)));
        }
    }

    private static Optional<Value> find(Map<String, Value.Entry> keys, Key<?> key) {
        return Optional.ofNullable(keys.get(key.name())).map(Value.Entry::value).filter(value -> !value.isBlank());
    }

    private static Optional<SqlText> sql(Map<String, Value.Entry> keys, Key<?> key, Config config) {
        return find(keys, key).map(sql -> SqlText.read(sql, config.properties().keySet()));
    }

    private static List<String> names(Map<String, Value.Entry> keys, Key<List<String>> key) {
        return find(keys, key).map(key.shape().reader()).orElse(List.of());
    }

    String sql(Source source, Map<String, String> properties) {
        return selection.sql(source, properties);
    }

    /** Throws if the rows cannot be read. */
    void check(Source source, Map<String, String> properties, Findings findings) {
        Rows rows = Rows.of(source, sql(source, properties));
        for (String column : key) {
            try {
                rows.column(column);
            } catch (Failure unknown) {
                findings.fault(String.valueOf(unknown.getMessage()));
            }
        }
    }
}

package dev.tidemark.load;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.database.Database;
import dev.tidemark.database.Databases;
import dev.tidemark.database.SqlText;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.NewColumns;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The settings that loads of every kind have.
 *
 * @param source empty when the load reads the warehouse itself
 */
public record Definition(
        String name,
        String kind,
        Optional<Database> source,
        Map<String, SqlText> checks,
        Optional<Duration> freshWithin,
        boolean allowShrink,
        Optional<NewColumns> newColumns) {

    public static final Key<Value> KIND = new Key<>("kind", Shape.located(Shape.TEXT), "The kind of load.");
    private static final Key<Map<String, Value>> CHECKS = new Key<>(
            "checks", Shape.mapOf(Shape.SQL), "Named queries in the warehouse. A row from one rolls the batch back.");
    private static final Key<Duration> FRESH_WITHIN =
            new Key<>("fresh_within", Shape.DURATION, "Later than this without a good run, the load is stale.");
    private static final Key<Boolean> ALLOW_SHRINK =
            new Key<>("allow_shrink", Shape.FLAG, "Lets a run delete more than half of the rows that it covers.");
    private static final Key<NewColumns> NEW_COLUMNS = new Key<>(
            "new_columns",
            Shape.choice(NewColumns.class),
            "What to do with a source column that the target lacks. Default: `add` if Tidemark made the table, else `ignore`.");

    /** The keys of every kind. */
    public static final List<Key<?>> KEYS = List.of(KIND, CHECKS, FRESH_WITHIN, ALLOW_SHRINK, NEW_COLUMNS);

    /** Keys that several kinds list as their own. */
    public static final Key<Value> SOURCE = new Key<>(
            "source", Shape.located(Shape.TEXT), "The name of the source to read. Default: the warehouse itself.");

    public static final Key<TableName> TARGET =
            new Key<>("target", TableName.TARGET, "The warehouse table to fill, as schema.table.");
    public static final Key<List<String>> KEY = new Key<>(
            "key", Shape.NAMES, "The columns that identify a row. Default: the table's primary key. `[]` means none.");

    public static Definition read(String name, Section section, Config config, Databases databases) {
        Map<String, SqlText> checks = new LinkedHashMap<>();
        section.get(CHECKS, Map.of())
                .forEach((title, sql) ->
                        checks.put(title, SqlText.read(sql, config.properties().keySet())));
        Map<String, Database> sources = databases.sources();
        return new Definition(
                name,
                section.require(KIND).text(),
                section.find(SOURCE).map(source -> sources.get(source.among("source", sources.keySet()))),
                checks,
                section.find(FRESH_WITHIN),
                section.get(ALLOW_SHRINK, false),
                section.find(NEW_COLUMNS));
    }
}

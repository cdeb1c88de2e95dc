package dev.tidemark.load.runid;

import dev.tidemark.Words;
import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.database.SqlText;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import dev.tidemark.load.Load;
import dev.tidemark.load.Tunable;
import dev.tidemark.transfer.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads {@code kind: run-id}. */
public final class RunIdKind implements Kind {
    private enum Extract {
        DELTA,
        FULL
    }

    private static final int USUAL_PER_TRANSACTION = 100;

    private static final Key<Write> WRITE = new Key<>(
            "write",
            Shape.choice(Write.class),
            "What the target gets: `satellite` (a version for each change), `new-keys`, `append` or `sql`.");
    private static final Key<String> RUN_ID = new Key<>(
            "run_id",
            Shape.TEXT,
            "The source's run ID column. Default: `tm_source_run_id` if it has one, else `tm_run_id`.");
    private static final Key<Integer> PER_TRANSACTION = Tunable.RUN_IDS_PER_TRANSACTION.key(
            "Run IDs to a batch. Default: 100, or 1 for `sql`. With -1, the whole source is one new delivery.");
    private static final Key<List<String>> IGNORE =
            new Key<>("ignore", Shape.NAMES, "Columns that a satellite stores and does not compare.");
    private static final Key<List<Value>> ORDER_BY = new Key<>(
            "order_by",
            Shape.listOf(Shape.SQL),
            "Orders a key's rows within one run ID. A satellite takes the last, `new-keys` the first.");
    private static final Key<Extract> EXTRACT = new Key<>(
            "extract",
            Shape.choice(Extract.class),
            "`full` if each run ID has every key, so that a missing one is deleted. Default: `delta`.");
    private static final Key<Value> SQL = new Key<>(
            "sql", Shape.SQL, "The statement of `write: sql`. It is given `:#run_ids` and `:#target_run_id`.");
    private static final Key<Map<String, String>> TM_COLUMNS = new Key<>(
            "tm_columns",
            Shape.mapOf(Shape.TEXT),
            "The target's own columns that play the parts of Tidemark's, as `{tm_source_run_id: batch_id}`.");

    @Override
    public String name() {
        return "run-id";
    }

    @Override
    public List<Key<?>> keys() {
        List<Key<?>> keys = new ArrayList<>(List.of(Definition.SOURCE));
        keys.addAll(Selection.KEYS);
        keys.addAll(List.of(
                Definition.TARGET,
                WRITE,
                Definition.KEY,
                RUN_ID,
                PER_TRANSACTION,
                IGNORE,
                ORDER_BY,
                EXTRACT,
                SQL,
                TM_COLUMNS));
        return keys;
    }

    @Override
    public Load read(Definition definition, Section section, Config config) {
        Write write = section.require(WRITE);
        refuseOtherWrites(section, write);
        Set<String> properties = config.properties().keySet();
        Optional<TableName> target =
                write == Write.SQL ? section.find(Definition.TARGET) : Optional.of(section.require(Definition.TARGET));
        int perTransaction = section.get(PER_TRANSACTION, write == Write.SQL ? 1 : USUAL_PER_TRANSACTION);
        if (definition.source().isPresent() && (perTransaction != RunIdDefinition.WHOLE_SOURCE || write == Write.SQL)) {
            throw section.fault(
                    Definition.SOURCE,
                    write == Write.SQL
                            ? "a statement runs in the warehouse, and cannot read another source. Stage its rows there first."
                            : "staging with run IDs must be in the warehouse. To read all of another source as one"
                                    + " delivery, add run_ids_per_transaction: -1.");
        }
        List<String> key = section.get(Definition.KEY, List.of());
        List<String> ignore = section.get(IGNORE, List.of());
        ignore.stream().filter(key::contains).findFirst().ifPresent(name -> {
            throw section.fault(IGNORE, Words.quoted(name) + " is part of the key, and cannot be ignored.");
        });
        if (key.isEmpty()
                && write.needsKey()
                && (perTransaction != RunIdDefinition.WHOLE_SOURCE || section.has(Definition.KEY))) {
            throw section.fault(
                    Definition.KEY, "'write: " + write.word() + "' needs a 'key': the columns that identify a row.");
        }
        var neighbours = new Neighbours(config, definition.name());
        Optional<TableName> staging = section.find(Selection.TABLE)
                .filter(unused -> definition.source().isEmpty())
                .map(TableName::orInPublic);
        var own = new RunIdDefinition(
                definition.name(),
                Selection.read(section, properties),
                target,
                write,
                section.find(RUN_ID).orElse(null),
                key,
                ignore,
                section.find(ORDER_BY).map(terms -> orderBy(terms, properties)),
                section.get(EXTRACT, Extract.DELTA) == Extract.FULL,
                write == Write.SQL ? Optional.of(statement(section.require(SQL), properties)) : Optional.empty(),
                perTransaction,
                tmColumns(section),
                neighbours.writing(target),
                staging.isPresent() ? neighbours.writing(staging) : Set.of());
        refuseBadChain(own, staging, neighbours, section);
        return new RunIdLoad(definition, own);
    }

    private static void refuseOtherWrites(Section section, Write write) {
        Map<Key<?>, Boolean> fits = new LinkedHashMap<>();
        fits.put(IGNORE, write == Write.SATELLITE);
        fits.put(EXTRACT, write == Write.SATELLITE);
        fits.put(ORDER_BY, write.needsKey());
        fits.put(SQL, write == Write.SQL);
        fits.put(TM_COLUMNS, write != Write.SQL);
        fits.forEach((key, allowed) -> {
            if (!allowed && section.has(key)) {
                throw section.fault(key, "'" + key.name() + "' means nothing with 'write: " + write.word() + "'.");
            }
        });
    }

    private static SqlText orderBy(List<Value> terms, Set<String> properties) {
        terms.forEach(term -> SqlText.read(term, properties));
        return SqlText.parse(String.join("\n, ", terms.stream().map(Value::text).toList()), properties);
    }

    private static SqlText statement(Value sql, Set<String> properties) {
        Set<String> names = new HashSet<>(properties);
        names.addAll(List.of(StatementWriter.RUN_IDS, StatementWriter.TARGET_RUN_ID));
        return SqlText.read(sql, names);
    }

    private static TmColumns tmColumns(Section section) {
        Map<String, String> names = new HashMap<>();
        section.value(TM_COLUMNS)
                .ifPresent(all -> all.entries().values().forEach(entry -> {
                    if (names.containsValue(entry.value().text())) {
                        throw entry.value().fault("one column cannot play two parts.");
                    }
                    names.put(
                            entry.key().among("column", TmColumns.PARTS),
                            entry.value().text());
                }));
        return new TmColumns(Map.copyOf(names));
    }

    private static void refuseBadChain(
            RunIdDefinition own, Optional<TableName> table, Neighbours neighbours, Section section) {
        if (own.write() == Write.SATELLITE) {
            section.value(Definition.TARGET)
                    .orElseThrow()
                    .parse(text -> own.target().orElseThrow().withSuffix(SatelliteViews.CURRENT));
            own.neighbours().stream().findFirst().ifPresent(other -> {
                throw section.fault(
                        Definition.TARGET,
                        "the load " + other + " writes this table too, and a satellite can have"
                                + " only one source. Give each its own satellite.");
            });
        }
        if (table.isPresent() && table.equals(own.target()) && own.write() != Write.SQL) {
            throw section.fault(Selection.TABLE, "a load cannot read its own target.");
        }
        if (neighbours.haveSatellite(table)) {
            throw section.fault(Selection.TABLE, RunIdRun.SATELLITE_AS_SOURCE);
        }
    }
}

package dev.tidemark.transfer;

import dev.tidemark.Failure;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Row;
import dev.tidemark.database.Session;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Pairs staged rows with a target's, into a temporary table of those that differ. Each row there has {@code tm$how}
 * (missing, changed, moved or extra), the place of the target's row in {@code tm$table} and {@code tm$row}, and the
 * source's values.
 */
final class Matching {
    private static final int KEYS_AT_ONCE = 20_000;

    private final Target target;
    private final Session warehouse;
    private final Stage stage;
    private final List<Column> columns;
    private final List<String> names;
    private final List<String> key;
    private final String scope;

    Matching(Target target, Stage stage, List<Column> sourceColumns, String scope) {
        this.target = target;
        this.warehouse = target.warehouse();
        this.stage = stage;
        this.columns = target.stored(sourceColumns);
        this.names = Column.names(columns);
        this.key = target.key();
        this.scope = scope;
    }

    private String stored(String condition) {
        return "(select tableoid as tm$table, ctid as tm$row, %s from %s tm_rows where %s)"
                .formatted(Quote.names(names), target.sql(), condition);
    }

    /** @param partial whether the scope leaves out some of the target, where a key that seems missing may yet be */
    String byKey(boolean keyIsUnique, boolean findExtra, boolean partial) {
        if (!keyIsUnique) {
            stage.refuseBadKeys(key);
        }
        if (!target.guardsKey()) {
            refuseDoubledKeys();
        }
        stage.analyze(key);
        String staged = "s." + Quote.name(key.get(0));
        String found = TempTables.of(warehouse, """
                select case when %1$s is null then 'extra' when t.tm$row is null then 'missing' else 'changed' end as tm$how,
                    t.tm$table, t.tm$row, %2$s
                from %3$s %4$s join %5$s t on %6$s
                where %1$s is null or t.tm$row is null or %7$s
                """.formatted(
                        staged,
                        Quote.names("s", names),
                        stage.from("s"),
                        findExtra ? "full" : "left",
                        stored(findExtra ? scope : "true"),
                        Quote.equal("s", "t", key),
                        Column.differ("s", "t", columns)));
        if (findExtra && partial) {
            warehouse.execute("""
                    update %s d set tm$how = 'changed', tm$table = t.tableoid, tm$row = t.ctid
                    from %s t where d.tm$how = 'missing' and %s
                    """.formatted(found, target.sql(), Quote.equal("d", "t", key)));
        }
        return found;
    }

    private void refuseDoubledKeys() {
        String matched = "(select %s from %s t where exists (select from %s where %s)) t"
                .formatted(Quote.names("t", key), target.sql(), stage.from("s"), Quote.equal("s", "t", key));
        RowKeys.findBad(warehouse, matched, key).ifPresent(fault -> {
            throw new Failure(target.name() + " already has " + fault + ". The batch was rolled back. Delete the"
                    + " surplus rows there, and give the table a unique index on the key.");
        });
    }

    /** Identical rows pair off one to one. What is left gets a second chance without the {@code overlooked} columns. */
    String byContent(List<String> overlooked) {
        String found = unpaired(stage.from("s"), stored(scope), columns);
        if (overlooked.isEmpty()) {
            return found;
        }
        return unpaired(
                "(select " + Quote.names(names) + " from " + found + " where tm$how = 'missing') s",
                stored("(tableoid, ctid) in (select tm$table, tm$row from " + found + ")"),
                columns.stream()
                        .filter(column -> !overlooked.contains(column.name()))
                        .toList());
    }

    private String unpaired(String staged, String stored, List<Column> compared) {
        String numbered = """
                (select *, row_number() over (partition by tm$image) as tm$twin
                    from (select %s, record_send(%s) as tm$image from %s) imaged)""";
        return TempTables.of(warehouse, """
                select case when s.tm$twin is null then 'extra' else 'missing' end as tm$how, t.tm$table, t.tm$row, %s
                from %s s full join %s t using (tm$image, tm$twin)
                where s.tm$twin is null or t.tm$twin is null
                """.formatted(
                        Quote.names("s", names),
                        numbered.formatted("s.*", Column.record("s", compared), staged),
                        numbered.formatted("tm$table, tm$row", Column.record("t", compared), stored + " t")));
    }

    /** Looks up the keys of extra rows among the wider rows, and takes the values of those that are there. */
    void findMoved(String found, Rows wider) {
        List<Column> sourceKey = wider.columns(key);
        String cursor = TempTables.name();
        String texts = sourceKey.stream()
                .map(column -> "t." + column.sql() + "::" + column.onWire().bareType() + "::text")
                .collect(Collectors.joining(", "));
        String extra = "%s t join %s d on d.tm$how = 'extra' and t.tableoid = d.tm$table and t.ctid = d.tm$row"
                .formatted(target.sql(), found);
        warehouse.execute("declare %s no scroll cursor for select %s from %s where row(%2$s) is not null"
                .formatted(cursor, texts, extra));
        for (List<List<String>> keys = fetch(cursor); !keys.isEmpty(); keys = fetch(cursor)) {
            var moved = new Stage(target, wider.where(wider.source().among(sourceKey, keys)));
            if (moved.count() > 0) {
                moved.refuseBadKeys(key);
                warehouse.execute("""
                        update %s d set tm$how = 'moved', (%s) = row(%s) from %s join %s t on %s
                        where d.tm$how = 'extra' and t.tableoid = d.tm$table and t.ctid = d.tm$row
                        """.formatted(
                                found,
                                Quote.names(names),
                                Quote.names("s", names),
                                moved.from("s"),
                                target.sql(),
                                Quote.equal("s", "t", key)));
            }
            moved.drop();
        }
        warehouse.execute("close " + cursor);
    }

    private List<List<String>> fetch(String cursor) {
        return warehouse.list("fetch " + KEYS_AT_ONCE + " from " + cursor, Row::values);
    }
}

package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Source;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.Rows;
import java.util.List;

/**
 * The parent table as the source has it.
 *
 * @param filter the load's condition on it
 */
record Parent(Source source, TableName table, List<Column> key, String filter) {
    static Parent of(Source source, NetChangeLoad load, String filter) {
        Rows rows = Rows.of(source, "select * from " + load.table.sql());
        TableName table = Dependencies.storedTable(source.session(), load.table)
                .orElseThrow(() -> new Failure(load.table + " is not a table, so it can have no capture trigger."
                        + " Make the table behind it the parent, and export it with 'parent_key'."));
        List<String> key = load.key.isEmpty() ? source.primaryKey(table) : load.key;
        if (key.isEmpty()) {
            throw new Failure(table + " has no primary key. Name the columns that identify a row in 'key'.");
        }
        List<Column> columns = rows.columns(key);
        if (!load.key.isEmpty()) {
            source.session()
                    .first(
                            "select attname from pg_attribute"
                                    + " where attrelid = ?::regclass and attname = any(?) and not attnotnull",
                            row -> row.text(1),
                            table.sql(),
                            key)
                    .ifPresent(name -> {
                        throw new Failure("the key column " + Quote.name(name) + " of " + table + " may be NULL,"
                                + " and such a row could not be queued. Declare it NOT NULL, or choose another 'key'.");
                    });
        }
        return new Parent(source, table, columns, filter);
    }

    List<String> keyNames() {
        return Column.names(key);
    }

    /** A query for the keys of the parents that pass the filter and meet a further condition. */
    String keysWhere(String condition) {
        return select(Quote.names(keyNames()), condition);
    }

    /** Those of the keys that belong to a parent which passes the filter. */
    List<List<String>> passing(List<List<String>> keys) {
        return Keys.read(source.session(), select(Keys.asText(key), Keys.among(source, key, keys)));
    }

    private String select(String values, String condition) {
        return "select " + values + " from " + table.sql() + " where " + filter + " and " + condition;
    }
}

package dev.tidemark.job.init;

import dev.tidemark.database.Column;
import dev.tidemark.database.Inventory.Stamp;
import dev.tidemark.database.Inventory.Table;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Source;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How to load one table.
 *
 * @param reason what the file says of the choice
 * @param settings the lines of the load that say what it reads, and how
 */
record Proposal(Table table, String kind, String reason, List<String> settings) {
    static final String WINDOW = "window";
    static final String MIRROR = "mirror";

    private static final Pattern SOUNDS_LIKE_STAMP = Pattern.compile("(?i)updat|modif|chang|edit|write");

    /** Fails if the table cannot be read. */
    static Proposal of(Table table, Source source) {
        String all = "select * from " + table.name().sql();
        source.session().execute(all + " limit 0");
        List<String> key = source.primaryKey(table.name());
        if (!table.columns().stream().allMatch(Column::isPossibleName)) {
            return renaming(table, key);
        }
        String reads = "table: " + Yaml.scalar(table.name().toString());
        Optional<Stamp> trusted = table.stamps().stream().filter(Stamp::trusted).findFirst();
        if (trusted.isEmpty()) {
            return new Proposal(table, MIRROR, doubt(table, key), List.of(reads));
        }
        if (key.isEmpty()) {
            return new Proposal(
                    table, MIRROR, "No primary key, so a changed row cannot be told from a new one.", List.of(reads));
        }
        String time = "time: " + Yaml.scalar(trusted.get().column());
        return new Proposal(
                table,
                WINDOW,
                "A window, since " + trusted.get().why() + ".",
                source.openTransactions(all).isPresent()
                        ? List.of(reads, time)
                        : List.of(reads, time, "lookback: 1h    # must outlast the source's longest transaction"));
    }

    /** Nothing for a table that has no column which anyone would take for a stamp. */
    private static String doubt(Table table, List<String> key) {
        return table.stamps().stream()
                .filter(stamp -> !key.isEmpty()
                        && SOUNDS_LIKE_STAMP.matcher(stamp.column()).find())
                .findFirst()
                .map(stamp ->
                        "A mirror, since " + stamp.why() + ". If you know that every write sets it, use `kind: window`"
                                + " and `time: " + stamp.column() + "`.")
                .orElse("");
    }

    private static Proposal renaming(Table table, List<String> key) {
        List<String> columns = table.columns();
        var names = new Names(columns);
        List<String> renamed = columns.stream()
                .map(column -> Column.isPossibleName(column) ? column : names.take(column, Column::isPossibleName))
                .toList();
        List<String> selected = IntStream.range(0, columns.size())
                .mapToObj(i -> Quote.name(columns.get(i))
                        + (columns.get(i).equals(renamed.get(i)) ? "" : " as " + Quote.name(renamed.get(i))))
                .toList();
        return new Proposal(
                table,
                MIRROR,
                "A query, to rename the columns whose names PostgreSQL cannot have.",
                List.of(
                        "query: "
                                + Yaml.scalar("select " + String.join(", ", selected) + " from "
                                        + table.name().sql()),
                        "key: "
                                + Yaml.list(key.stream()
                                        .map(columns::indexOf)
                                        .map(renamed::get)
                                        .toList())));
    }
}

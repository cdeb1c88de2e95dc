package dev.tidemark.load.snapshot;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Row;
import dev.tidemark.database.TableName;
import dev.tidemark.load.snapshot.Posting.RowTag;
import dev.tidemark.load.snapshot.backup.Tags;
import dev.tidemark.transfer.Rows;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * The three columns that tag a posting's rows, in the types that their table gives them.
 *
 * @param zone that of a time posted whose column has none
 */
record TagColumns(Column date, Column postedAt, Column runId, ZoneId zone) {
    private static final String ZONED = "timestamp with time zone";

    /** @param stored the table's columns; none if it is missing */
    static TagColumns of(TagNames names, TableName table, List<Column> stored, ZoneId zone) {
        return new TagColumns(
                column(names.date(), List.of("date"), table, stored),
                column(names.postedAt(), List.of(ZONED, "timestamp without time zone"), table, stored),
                column(names.runId(), List.of("bigint", "integer", "numeric"), table, stored),
                zone);
    }

    private static Column column(String name, List<String> types, TableName table, List<Column> stored) {
        Optional<Column> found =
                stored.stream().filter(column -> column.name().equals(name)).findFirst();
        if (found.isEmpty() && !stored.isEmpty() && !TagNames.STANDARD.all().contains(name)) {
            throw new Failure("tm_columns does not fit " + table + ": "
                    + Words.unknown("column", name, Column.names(stored)) + " Nothing was changed.");
        }
        Column column = found.orElse(Column.of(name, types.get(0)));
        if (!types.contains(column.bareType())) {
            throw new Failure("the column " + column.sql() + " of " + table + " is " + column.type()
                    + ", and to tag postings it must be " + String.join(" or ", types)
                    + ". Nothing was changed. Change its type, or name another in tm_columns.");
        }
        return column;
    }

    List<Column> all() {
        return List.of(date, postedAt, runId);
    }

    /** Whether the time posted has a zone, as a backup writes it. */
    boolean isZoned() {
        return postedAt.bareType().equals(ZONED);
    }

    /** Adds the tags to rows that come from a PostgreSQL. */
    Rows tag(Rows rows, Tags tags) {
        String time = isZoned() ? tags.postedAt().toString() : Row.text(LocalDateTime.ofInstant(tags.postedAt(), zone));
        return rows.with(date, constant(tags.date(), date))
                .with(postedAt, constant(time, postedAt))
                .with(runId, constant(tags.runId(), runId));
    }

    private static String constant(Object value, Column column) {
        return Quote.literal(value.toString()) + "::" + column.type();
    }

    /** A condition that picks a posting's rows. */
    String pick(RowTag tag) {
        String day = date.sql() + " = " + constant(tag.date(), date) + " and " + runId.sql();
        if (tag.runId() != null) {
            return day + " = " + tag.runId();
        }
        LocalDateTime time = tag.postedAt();
        return day + " is null and " + rowPostedAt()
                + (time == null ? " is null" : " = " + Quote.literal(Row.text(time)));
    }

    /** A row's time posted as the ledger's {@code row_posted_at} has it, which no setting of a zone changes. */
    String rowPostedAt() {
        return isZoned() ? "(" + postedAt.sql() + " at time zone 'UTC')" : postedAt.sql();
    }

    /** A row's time posted, as a moment. */
    String moment() {
        return isZoned() ? postedAt.sql() : "(" + postedAt.sql() + " at time zone " + Quote.literal(zone.getId()) + ")";
    }
}

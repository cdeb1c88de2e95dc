package dev.tidemark.control;

import dev.tidemark.database.Row;
import dev.tidemark.database.Session;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The event log. An event logged inside a batch commits or rolls back with it. */
public record Events(Session warehouse) {
    /** An event as logged; {@code detail} is JSON. */
    public record Logged(
            long id,
            Instant at,
            String name,
            String level,
            @Nullable String job,
            @Nullable String load,
            String message,
            String detail) {

        /** From the columns of {@code tidemark.events}, in their order. */
        public static Logged read(Row row) throws SQLException {
            return new Logged(
                    row.number(1),
                    row.instant(2),
                    row.text(3),
                    row.text(4),
                    row.textOrNull(5),
                    row.textOrNull(6),
                    row.text(7),
                    row.text(8));
        }
    }

    /** Numbers and booleans in {@code detail} stay so; anything else becomes its text. */
    public void log(
            Event event,
            Instant at,
            @Nullable String job,
            @Nullable String load,
            String message,
            Map<String, ?> detail) {
        List<@Nullable Object> arguments =
                new ArrayList<>(Arrays.asList(at, event.label(), event.level(), job, load, storable(message)));
        detail.forEach((name, value) -> {
            arguments.add(name);
            arguments.add(
                    value instanceof Number || value instanceof Boolean ? value : storable(String.valueOf(value)));
        });
        warehouse.execute(
                "insert into tidemark.event (at, name, level, job, load, message, detail)"
                        + " values (?, ?, ?, ?, ?, ?, jsonb_build_object("
                        + String.join(", ", Collections.nCopies(detail.size(), "?, ?")) + "))",
                arguments.toArray());
    }

    /** A message may quote a user's bad input, and PostgreSQL's text cannot hold a NUL. */
    static String storable(String message) {
        return message.replace("\0", "\\0");
    }

    /**
     * The newest events, oldest first.
     *
     * @param name an event's name, in which {@code *} stands for any text
     * @param subject a job or a load
     */
    public List<Logged> newest(int limit, @Nullable String name, @Nullable String subject, @Nullable Instant since) {
        return warehouse.list("""
                select * from (
                    select id, at, name, level, job, load, message, detail::text from tidemark.event
                    where name like replace(coalesce(?, '*'), '*', '%') and coalesce(?::text in (job, load), ?::text is null)
                      and at >= coalesce(?::timestamptz, '-infinity')
                    order by id desc limit ?) newest
                order by id
                """, Logged::read, name, subject, subject, since, limit);
    }
}

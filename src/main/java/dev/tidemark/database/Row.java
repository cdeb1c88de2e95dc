package dev.tidemark.database;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The current row of a result. Columns count from 1; only the {@code OrNull} readers accept NULL. */
public final class Row {
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private final ResultSet results;

    Row(ResultSet results) {
        this.results = results;
    }

    /** Turns a row into a value. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(Row row) throws SQLException;
    }

    /** A time as every engine reads it in a literal. */
    public static String text(LocalDateTime time) {
        return TIMESTAMP.format(time);
    }

    public String text(int column) throws SQLException {
        return Objects.requireNonNull(textOrNull(column));
    }

    public @Nullable String textOrNull(int column) throws SQLException {
        return results.getString(column);
    }

    /** NULL reads as 0. */
    public long number(int column) throws SQLException {
        return results.getLong(column);
    }

    public @Nullable Long numberOrNull(int column) throws SQLException {
        long number = results.getLong(column);
        return results.wasNull() ? null : number;
    }

    /** NULL reads as false. */
    public boolean flag(int column) throws SQLException {
        return results.getBoolean(column);
    }

    public Instant instant(int column) throws SQLException {
        return Objects.requireNonNull(instantOrNull(column));
    }

    public @Nullable Instant instantOrNull(int column) throws SQLException {
        OffsetDateTime time = orNull(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    public LocalDate date(int column) throws SQLException {
        return Objects.requireNonNull(orNull(column, LocalDate.class));
    }

    public <T> @Nullable T orNull(int column, Class<T> type) throws SQLException {
        return results.getObject(column, type);
    }

    /** The text of an array's elements. NULL reads as no elements. */
    public List<String> texts(int column) throws SQLException {
        Array array = results.getArray(column);
        return array == null
                ? List.of()
                : Arrays.stream((Object[]) array.getArray())
                        .map(String::valueOf)
                        .toList();
    }

    /** The text of every column. */
    public List<String> values() throws SQLException {
        String[] values = new String[width()];
        for (int i = 0; i < values.length; i++) {
            values[i] = text(i + 1);
        }
        return List.of(values);
    }

    public int width() throws SQLException {
        return results.getMetaData().getColumnCount();
    }

    public String label(int column) throws SQLException {
        return results.getMetaData().getColumnLabel(column);
    }
}

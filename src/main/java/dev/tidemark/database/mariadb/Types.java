package dev.tidemark.database.mariadb;

import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Row;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Locale;

/** The PostgreSQL type that holds every value of each MariaDB type, and how values are spelled on either side. */
final class Types {
    static final String DATE = "date";
    static final String LOCAL_TIME = "timestamp without time zone";
    static final String MOMENT = "timestamp with time zone";

    /** Longer than any VARCHAR of a table: the length that the server gives a text expression. */
    private static final int LONGEST_VARCHAR = 65_535;

    private Types() {}

    static Column column(ResultSetMetaData described, int position) throws SQLException {
        String name = described.getColumnLabel(position);
        int size = described.getPrecision(position);
        int scale = described.getScale(position);
        boolean signed = described.isSigned(position);
        String type = described.getColumnTypeName(position).toUpperCase(Locale.ROOT);
        return switch (type.replace(" UNSIGNED", "")) {
            // A TINYINT(1) is not a boolean: it holds 2 as well.
            case "TINYINT", "YEAR" -> Column.of(name, "smallint");
            case "SMALLINT" -> Column.of(name, signed ? "smallint" : "integer");
            case "MEDIUMINT" -> Column.of(name, "integer");
            case "INT", "INTEGER" -> Column.of(name, signed ? "integer" : "bigint");
            case "BIGINT" -> signed ? Column.of(name, "bigint") : sized(name, "numeric", "20,0");
            case "DECIMAL" -> sized(name, "numeric", Math.max(size, scale) + "," + scale);
            case "FLOAT" -> Column.of(name, "real");
            case "DOUBLE" -> Column.of(name, "double precision");
            case "BIT" -> size == 1 ? Column.of(name, "boolean") : sized(name, "bit varying", "" + size);
            case "DATE" -> Column.of(name, DATE);
            case "DATETIME" -> Column.of(name, LOCAL_TIME);
            case "TIMESTAMP" -> Column.of(name, MOMENT);
            // A TIME runs from -838 to 838 hours.
            case "TIME" -> Column.of(name, "interval");
            case "JSON" -> Column.of(name, "json");
            case "UUID" -> Column.of(name, "uuid");
            case "CHAR", "VARCHAR" ->
                size > 0 && size <= LONGEST_VARCHAR
                        ? sized(name, "character varying", "" + size)
                        : Column.of(name, "text");
            case "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT", "ENUM", "SET", "NULL" -> Column.of(name, "text");
            default -> Column.of(name, "bytea");
        };
    }

    private static Column sized(String name, String type, String size) {
        return new Column(name, type + "(" + size + ")", type, true);
    }

    /** SQL that gives the column exactly, and if it can as a string, which the driver hands over undecoded. */
    static String selected(Column column) {
        String value = column.sql();
        return switch (column.bareType()) {
            case "text", "character varying", "json", "bytea" -> value;
            // The server prints only six digits of a FLOAT. Of a DOUBLE it prints all, unless MySQL makes it a string.
            case "real", "double precision" -> value + " + 0e0";
            case "boolean" -> "concat(" + value + " + 0)";
            case "bit varying" ->
                "lpad(bin(" + value + " + 0), " + column.type().replaceAll("\\D", "") + ", '0')";
            default -> "concat(" + value + ")";
        };
    }

    /** A literal for the value that PostgreSQL prints as {@code text}; NULL for one that this engine cannot hold. */
    static String literal(Column column, String text) {
        try {
            return switch (column.bareType()) {
                // In quotes, a large number would be compared as a DOUBLE, and so equal its neighbours.
                case "smallint", "integer", "bigint", "numeric" -> new BigDecimal(text).toPlainString();
                case "real" -> new BigDecimal(Double.toString(Float.parseFloat(text))).toString();
                case "boolean" -> text.equals("true") ? "1" : "0";
                case "bit varying" -> "b" + Quote.literal(text);
                case "bytea" -> "x" + Quote.literal(text.substring("\\x".length()));
                case MOMENT ->
                    Quote.literal(Row.text(OffsetDateTime.parse(text.replace(' ', 'T'))
                            .withOffsetSameInstant(ZoneOffset.UTC)
                            .toLocalDateTime()));
                default -> Quote.literal(text);
            };
        } catch (NumberFormatException | DateTimeParseException e) {
            return "null";
        }
    }
}

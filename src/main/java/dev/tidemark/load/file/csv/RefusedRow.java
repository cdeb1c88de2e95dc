package dev.tidemark.load.file.csv;

import dev.tidemark.Words;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * A row that PostgreSQL refused. It names the row and column only in prose, which follows the server's language:
 * {@code COPY t, line 3, column x: "value"}.
 *
 * @param row counts from 1 within the COPY; 0 if the server names none, as for a foreign key
 */
record RefusedRow(int row, int field, String problem) {
    /** Bad data, a broken constraint, a syntax error within a value, a row too large, and a trigger's own refusal. */
    private static final List<String> OF_DATA = List.of("22", "23", "42601", "54000", "P0");

    private static final int LONGEST_PROBLEM = 500;

    static Optional<RefusedRow> of(DatabaseFailure failure, TableName table, Header header) {
        ServerErrorMessage error = failure.getCause() instanceof PSQLException pg ? pg.getServerErrorMessage() : null;
        if (error == null || OF_DATA.stream().noneMatch(failure.state()::startsWith)) {
            return Optional.empty();
        }
        String said = Words.sentence(String.valueOf(error.getMessage()))
                + (error.getDetail() == null ? "" : " " + Words.sentence(error.getDetail()));
        String problem = BadFile.printable(StringUtils.abbreviate(said, LONGEST_PROBLEM));
        String name = Pattern.quote(table.name());
        Matcher place = Pattern.compile("(?m)^(?:COPY " + name + "|" + name + ".{0,3}COPY)\\D+(\\d{1,9})(.*)")
                .matcher(Objects.requireNonNullElse(error.getWhere(), ""));
        if (!place.find()) {
            return Optional.of(new RefusedRow(0, FaultFinder.WHOLE_ROW, problem));
        }
        String column = error.getColumn() != null
                ? error.getColumn()
                : header.columns().stream()
                        .filter(candidate -> place.group(2).matches("(?s)[^:]* " + Pattern.quote(candidate) + " ?:.*"))
                        .max(Comparator.comparingInt(String::length))
                        .orElse(null);
        return Optional.of(new RefusedRow(
                Integer.parseInt(place.group(1)),
                column == null ? FaultFinder.WHOLE_ROW : header.names().indexOf(column),
                problem));
    }
}

package dev.tidemark.load.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.database.Catalog;
import dev.tidemark.database.Databases;
import dev.tidemark.database.Postgres;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads a file into a scratch table, without a load around it. */
final class Reading {
    private static final TableName TABLE = TableName.parse("pg_temp.scratch");
    private static final Session SESSION = Databases.at(
                    "warehouse", TestServer.shared().newDatabase(), List.of(new Postgres()), ZoneId.of("UTC"), false)
            .connect();

    private final Map<String, String> types = new HashMap<>();
    String name = "file.csv";
    Charset encoding = UTF_8;
    Character separator;
    Integer headerLine;
    Character decimal;
    String dateFormat;
    ZoneId zone = ZoneId.of("UTC");

    Reading type(String column, String type) {
        types.put(column, type);
        return this;
    }

    /** The names, then the rows, with {@code |} between values and {@code ~} for NULL. */
    List<String> of(String text) {
        return of(text.getBytes(UTF_8));
    }

    List<String> of(byte[] bytes) {
        return table(bytes).stream()
                .map(row ->
                        row.stream().map(value -> value == null ? "~" : value).collect(Collectors.joining("|")))
                .toList();
    }

    List<List<String>> table(byte[] bytes) {
        try {
            Path path = Files.createTempFile("reading", name);
            try {
                return read(Files.write(path, bytes));
            } finally {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<List<String>> read(Path path) {
        DatePattern dates = dateFormat == null ? null : DatePattern.parse(dateFormat);
        var file = new CsvFile(path, new CsvSettings(encoding, separator, headerLine, decimal, dates, zone));
        Header header = file.header(new ColumnNames(types.keySet()));
        SESSION.begin();
        try (OpenFile open = file.open(header)) {
            SESSION.execute(header.columns().stream()
                    .map(column -> Quote.name(column) + " " + types.getOrDefault(column, "text"))
                    .collect(Collectors.joining(", ", "create table " + TABLE.sql() + " (", ", tm_run_id bigint)")));
            new Copy(open, open.parse(), Catalog.columns(SESSION, TABLE))
                    .into(SESSION, TABLE, Map.of("tm_run_id", "1"), rows -> {});
            List<List<String>> table = new ArrayList<>(List.of(header.columns()));
            String values = header.columns().stream()
                    .map(column -> Quote.name(column) + "::text")
                    .collect(Collectors.joining(", "));
            table.addAll(SESSION.list("select " + values + " from " + TABLE.sql() + " order by ctid", row -> {
                List<String> cells = new ArrayList<>();
                for (int column = 1; column <= row.width(); column++) {
                    cells.add(row.textOrNull(column));
                }
                return cells;
            }));
            return table;
        } finally {
            SESSION.rollback();
        }
    }
}

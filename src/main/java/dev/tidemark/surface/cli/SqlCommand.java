package dev.tidemark.surface.cli;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.database.Database;
import dev.tidemark.database.Session;
import dev.tidemark.job.Setup;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The private server runs only while Tidemark does, so psql alone could not look into it. */
@Command(
        description = "Run one statement in the warehouse or a source, and show up to 1,000 rows.",
        footer = "%nExample: tidemark sql 'select * from tidemark.runs order by id desc limit 5'")
final class SqlCommand extends SetupCommand {
    private static final int MOST_ROWS = 1000;

    @Parameters(paramLabel = "STATEMENT")
    String sql = "";

    @Option(names = "--source", paramLabel = "NAME", description = "Run it in this source.")
    @Nullable
    String source;

    @Override
    int call(Setup setup) {
        Map<String, Database> sources = setup.databases().sources();
        Database database = source == null ? setup.databases().warehouse() : sources.get(source);
        if (database == null) {
            throw new Misuse(Words.unknown("source", String.valueOf(source), sources.keySet()));
        }
        try (Session session = database.connect()) {
            return session.call(sql, connection -> {
                try (Statement statement = connection.createStatement()) {
                    statement.setEscapeProcessing(false);
                    statement.setMaxRows(MOST_ROWS + 1);
                    if (statement.execute(sql)) {
                        show(statement.getResultSet());
                    } else {
                        long rows = statement.getLargeUpdateCount();
                        print(Map.of("rows", rows), () -> "Done: " + Words.count(rows, "row") + ".");
                    }
                    return 0;
                }
            });
        }
    }

    private void show(ResultSet results) throws SQLException {
        String[] names = new String[results.getMetaData().getColumnCount()];
        for (int i = 0; i < names.length; i++) {
            names[i] = results.getMetaData().getColumnLabel(i + 1);
        }
        var table = new TextTable(names);
        List<Map<String, @Nullable String>> rows = new ArrayList<>();
        while (rows.size() < MOST_ROWS && results.next()) {
            Map<String, @Nullable String> row = new LinkedHashMap<>();
            String[] cells = new String[names.length];
            for (int i = 0; i < names.length; i++) {
                row.put(names[i], results.getString(i + 1));
                cells[i] = Objects.requireNonNullElse(results.getString(i + 1), "");
            }
            rows.add(row);
            table.add(cells);
        }
        print(rows, table::toString);
        if (rows.size() == MOST_ROWS && results.next()) {
            surroundings().err().println("Only the first 1,000 rows are shown.");
        }
    }
}

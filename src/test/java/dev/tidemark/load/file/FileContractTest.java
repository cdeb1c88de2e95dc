package dev.tidemark.load.file;

import dev.tidemark.load.KindContract;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.postgresql.PGConnection;

class FileContractTest extends KindContract {
    @Override
    protected String load() {
        return """
                kind: file
                folder: inbox
                target: dw.item
                settle: 0s
                types: {id: integer, delivery: integer, stamp: timestamptz, amount: numeric, tags: "text[]", doc: json,
                  bytes: bytea, ratio: double precision, local: timestamp, span: interval}
                """;
    }

    @Override
    protected void createSource() {}

    @Override
    protected void deliver(int delivery, String query) {
        var csv = new StringWriter();
        try (Connection connection = DriverManager.getConnection(source.url())) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("copy (" + query + ") to stdout (format csv, header)", csv);
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
        write("inbox/items_" + delivery + ".csv", csv.toString());
    }

    /** A file that fails a check goes to failed/, and has to be put back. */
    @Override
    protected void runTheRest() {
        try {
            for (int delivery = 3; delivery <= 5; delivery++) {
                String name = "items_" + delivery + ".csv";
                Files.move(home.resolve("inbox/failed/" + name), home.resolve("inbox/" + name));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        super.runTheRest();
    }
}

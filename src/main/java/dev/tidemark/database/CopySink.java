package dev.tidemark.database;

import java.io.OutputStream;
import java.sql.SQLException;
import org.postgresql.copy.CopyIn;

/** The data side of a {@code COPY ... FROM STDIN}. Its faults name the database written to, whoever is feeding it. */
final class CopySink extends OutputStream {
    private final String database;
    private final CopyIn copy;

    CopySink(String database, CopyIn copy) {
        this.database = database;
        this.copy = copy;
    }

    @Override
    public void write(int single) {
        write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            copy.writeToCopy(bytes, offset, length);
        } catch (SQLException e) {
            throw new DatabaseFailure(database, e);
        }
    }
}

package dev.tidemark.database;

import java.io.OutputStream;
import java.sql.SQLException;
import org.postgresql.copy.CopyIn;

/** The data side of a {@code COPY ... FROM STDIN}. Its faults name the database written to, whoever is feeding it. */
final class CopySink extends OutputStream {
    private final Session session;
    private final CopyIn copy;

    CopySink(Session session, CopyIn copy) {
        this.session = session;
        this.copy = copy;
    }

    @Override
    public void write(int single) {
        write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            session.waiting(true);
            copy.writeToCopy(bytes, offset, length);
        } catch (SQLException e) {
            throw session.failure(e);
        } finally {
            session.waiting(false);
        }
    }
}

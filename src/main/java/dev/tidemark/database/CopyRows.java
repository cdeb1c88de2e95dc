package dev.tidemark.database;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** The data side of a {@code COPY ... TO STDOUT}, a row at a time. Closed before its end, it ends its session. */
public final class CopyRows implements AutoCloseable {
    private final Session session;
    private final CopyOut copy;

    CopyRows(Session session, CopyOut copy) {
        this.session = session;
        this.copy = copy;
    }

    /** Null at the end. In binary form the first row comes after the header, and the trailer counts as a row. */
    public byte @Nullable [] next() {
        try {
            session.waiting(true);
            return copy.readFromCopy();
        } catch (SQLException e) {
            throw session.failure(e);
        } finally {
            session.waiting(false);
        }
    }

    /** The server's count, once {@link #next} has given null. */
    long count() {
        return copy.getHandledRowCount();
    }

    /** The driver cannot leave a COPY halfway: the rest of its rows would answer the next statement. */
    @Override
    public void close() {
        if (copy.isActive()) {
            session.abort();
        }
    }
}

package dev.tidemark.database;

import dev.tidemark.Failure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.function.LongConsumer;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** A session's COPY statements, whose rows pass as a stream. */
public record Copying(Session session) {
    private static final int COPY_BUFFER = 1 << 16;
    private static final int PROGRESS_ROWS = 4096;

    /** Writes the data of a COPY. */
    @FunctionalInterface
    public interface Feed {
        void into(OutputStream sink) throws IOException;
    }

    /** Runs a {@code COPY ... FROM STDIN}, and gives the number of rows. */
    public long in(String sql, Feed feed) {
        return session.call(sql, connection -> {
            CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
            try {
                var sink = new BufferedOutputStream(new CopySink(session, copy), COPY_BUFFER);
                session.waiting(false);
                feed.into(sink);
                sink.flush();
                session.waiting(true);
                return copy.endCopy();
            } catch (IOException e) {
                throw new Failure(String.valueOf(e.getMessage()), e);
            } finally {
                cancelIfActive(copy);
            }
        });
    }

    private void cancelIfActive(CopyIn copy) {
        try {
            if (copy.isActive()) {
                session.waiting(true);
                copy.cancelCopy();
            }
        } catch (SQLException e) {
            // The fault that ended the feed is the one to report; a session that cannot cancel is of no more use.
            session.abort();
        }
    }

    /** Runs a {@code COPY ... TO STDOUT}. The sink gets one write a row. A fault in the sink ends this session. */
    public long out(String sql, OutputStream sink, LongConsumer progress) throws IOException {
        try (CopyRows rows = out(sql)) {
            long reported = 0;
            int unreported = 0;
            for (byte[] row = rows.next(); row != null; row = rows.next()) {
                sink.write(row);
                if (++unreported == PROGRESS_ROWS) {
                    progress.accept(unreported);
                    reported += unreported;
                    unreported = 0;
                }
            }
            progress.accept(Math.max(0, rows.count() - reported));
            return rows.count();
        }
    }

    /** Begins a {@code COPY ... TO STDOUT}, for a reader that takes the rows at its own pace. */
    public CopyRows out(String sql) {
        return session.call(
                sql,
                connection -> new CopyRows(
                        session,
                        connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql)));
    }
}

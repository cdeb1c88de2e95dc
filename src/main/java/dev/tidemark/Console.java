package dev.tidemark;

import java.util.function.LongSupplier;

/** Where running work reports: standard error for a command, the log for a daemon. Safe for several threads. */
public interface Console {
    void line(String text);

    /** Starts showing the progress of a stream of rows; {@code estimate} is asked at once or never, and may give 0. */
    Progress progress(String subject, LongSupplier estimate);

    /** The progress of one stream of rows. */
    interface Progress extends AutoCloseable {
        void advance(long rows);

        @Override
        void close();
    }
}

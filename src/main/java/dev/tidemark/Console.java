package dev.tidemark;

import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Where running work reports: standard error for a command, the log for a daemon. Safe for several threads. */
public interface Console {
    void line(String text);

    /** Starts showing the progress of a stream of rows; {@code estimate} is asked at once or never, and may give 0. */
    Progress progress(String subject, LongSupplier estimate);

    /** Shows, where someone may be watching, what goes on while there are no rows to count. */
    <T> T during(String activity, Supplier<T> work);

    /** The progress of one stream of rows. */
    interface Progress extends AutoCloseable {
        void advance(long rows);

        @Override
        void close();
    }
}

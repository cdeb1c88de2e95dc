package dev.tidemark.job;

import dev.tidemark.Failure;
import dev.tidemark.database.DatabaseFailure;
import java.io.IOException;
import java.sql.SQLException;

/** Turns whatever was thrown, through however many wrappers, into something that an operator can read. */
public final class Faults {
    private Faults() {}

    public static Failure of(Throwable thrown) {
        Throwable root = thrown;
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            root = cause;
            if (cause instanceof Failure failure) {
                return failure;
            }
            if (cause instanceof OutOfMemoryError) {
                return new Failure(
                        "Java ran out of memory, as it does when one row takes more than a quarter of its heap. No batch is half done."
                                + " Leave that row or column out, or start Tidemark with more: TIDEMARK_JAVA_OPTS=-Xmx4g",
                        thrown);
            }
            if (cause instanceof SQLException sql) {
                return new DatabaseFailure("warehouse", sql);
            }
        }
        StackTraceElement[] trace = root.getStackTrace();
        return new Failure(
                root + (root instanceof IOException || trace.length == 0 ? "" : " (at " + trace[0] + ")"), thrown);
    }
}

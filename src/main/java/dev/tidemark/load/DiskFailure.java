package dev.tidemark.load;

import dev.tidemark.Failure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;

/** A file or a folder that could not be read or written. */
public final class DiskFailure extends Failure {
    private static final long serialVersionUID = 1L;

    public DiskFailure(String fault, IOException cause) {
        super(fault + ": " + reason(cause) + ".", cause);
    }

    /** @param advice the state of the data, and what comes next */
    public DiskFailure(String fault, IOException cause, String advice) {
        super(fault + ": " + reason(cause) + ". " + advice, cause);
    }

    /** The cause in words: several exceptions have only the path as their message. */
    public static String reason(IOException cause) {
        if (cause instanceof AccessDeniedException denied) {
            return "no permission for " + denied.getFile();
        }
        if (cause instanceof FileAlreadyExistsException inTheWay) {
            return inTheWay.getFile() + " is in the way";
        }
        boolean bare = cause instanceof FileSystemException fault && fault.getReason() == null;
        return bare || cause.getMessage() == null ? cause.toString() : cause.getMessage();
    }
}

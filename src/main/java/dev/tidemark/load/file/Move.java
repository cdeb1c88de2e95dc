package dev.tidemark.load.file;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Where a file goes after its batch.
 *
 * @param note the text to put beside a file that failed
 */
public record Move(Path from, Path to, Optional<String> note) {
    public Path notePath() {
        return Inbox.noteOf(to);
    }

    /** False for a file that was loaded where it is kept. */
    public boolean changesPlace() {
        return !from.equals(to);
    }
}

package dev.tidemark.load.snapshot.backup;

import dev.tidemark.Failure;
import java.nio.file.Path;

/** A backup that cannot be trusted. The message names the file and the fault. */
public final class DamagedBackup extends Failure {
    private static final long serialVersionUID = 1L;

    public DamagedBackup(Path file, String fault) {
        super(file + " " + fault);
    }
}

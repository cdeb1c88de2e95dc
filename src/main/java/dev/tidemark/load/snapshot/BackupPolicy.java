package dev.tidemark.load.snapshot;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Tunable;
import dev.tidemark.load.snapshot.backup.BackupFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The {@code backup} section of a snapshot load. */
record BackupPolicy(BackupFolder folder, int keepDays, boolean compress, boolean verbatim) {
    private static final int DEFAULT_KEEP_DAYS = 60;
    private static final Key<Value> FOLDER =
            new Key<>("folder", Shape.located(Shape.TEXT), "The folder that backups are written to.");
    private static final Key<Integer> KEEP_DAYS =
            Tunable.KEEP_DAYS.key("A backup is deleted this many times 24 hours after it was posted. Default: 60.");
    private static final Key<Boolean> COMPRESS = new Key<>("compress", Shape.FLAG, "Gzips each backup.");
    private static final Key<Boolean> VERBATIM =
            new Key<>("verbatim", Shape.FLAG, "Writes text that a spreadsheet would run as a formula unguarded.");

    static final Key<Section> KEY = new Key<>(
            "backup",
            Shape.section(List.of(FOLDER, KEEP_DAYS, COMPRESS, VERBATIM)),
            "Writes each posting to a CSV file that `restore` can bring back.");

    static BackupPolicy read(Section section, Config config) {
        return new BackupPolicy(
                new BackupFolder(config.path(section.require(FOLDER))),
                section.get(KEEP_DAYS, DEFAULT_KEEP_DAYS),
                section.get(COMPRESS, false),
                section.get(VERBATIM, false));
    }

    /** The earliest time posted whose backup is still kept. */
    Instant keptFrom(LoadRun run) {
        return run.now().minus(Duration.ofDays(run.setting(Tunable.KEEP_DAYS).orElse(keepDays)));
    }
}

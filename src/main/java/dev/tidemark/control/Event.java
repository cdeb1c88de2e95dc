package dev.tidemark.control;

import dev.tidemark.config.Shape;

/** The kinds of event, with the names and levels under which they are logged. */
public enum Event {
    RUN_SUCCEEDED("run.succeeded", Level.INFO),
    RUN_FAILED("run.failed", Level.ERROR),
    CHECK_FAILED("check.failed", Level.ERROR),
    SCHEMA_CHANGED("schema.changed", Level.WARNING),
    LOAD_STALE("load.stale", Level.WARNING),
    LOAD_RESTARTED("load.restarted", Level.WARNING),
    OVERRIDE_SET("override.set", Level.INFO),
    OVERRIDE_USED("override.used", Level.INFO),
    WINDOW_LATE_ROWS("window.late-rows", Level.WARNING),
    RUN_ID_LATE("run-id.late", Level.WARNING),
    SNAPSHOT_POSTED("snapshot.posted", Level.INFO),
    SNAPSHOT_SHRANK("snapshot.shrank", Level.WARNING),
    SNAPSHOT_MISSED("snapshot.missed", Level.WARNING),
    BACKUP_WRITTEN("backup.written", Level.INFO),
    BACKUP_DELETED("backup.deleted", Level.INFO),
    BACKFILL_MOVED("backfill.moved", Level.INFO),
    BACKFILL_DONE("backfill.done", Level.INFO),
    FILE_LOADED("file.loaded", Level.INFO),
    FILE_FAILED("file.failed", Level.ERROR),
    FILE_DUPLICATE("file.duplicate", Level.WARNING),
    VERIFY_DIFFERS("verify.differs", Level.ERROR);

    private enum Level {
        INFO,
        WARNING,
        ERROR
    }

    private final String label;
    private final Level level;

    Event(String label, Level level) {
        this.label = label;
        this.level = level;
    }

    public String label() {
        return label;
    }

    public String level() {
        return Shape.word(level);
    }

    public boolean isRoutine() {
        return level == Level.INFO;
    }
}

package dev.tidemark.load.window;

import dev.tidemark.transfer.Writes;

/** What a scheduled run does to the range that it reads. */
enum Write {
    UPSERT(Writes.UPSERT),
    APPEND(Writes.INSERT),
    REPLACE(Writes.ALL);

    private final Writes writes;

    Write(Writes writes) {
        this.writes = writes;
    }

    Writes writes() {
        return writes;
    }
}

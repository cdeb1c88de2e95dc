package dev.tidemark.load.runid;

import dev.tidemark.config.Shape;

/** What the target gets from each run ID. */
enum Write {
    SATELLITE,
    NEW_KEYS,
    APPEND,
    SQL;

    String word() {
        return Shape.word(this);
    }

    boolean needsKey() {
        return this == SATELLITE || this == NEW_KEYS;
    }
}

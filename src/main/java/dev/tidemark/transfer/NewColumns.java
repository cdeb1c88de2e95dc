package dev.tidemark.transfer;

/** What to do about a source column that the target lacks. */
public enum NewColumns {
    ADD,
    IGNORE,
    STOP
}

package dev.tidemark.transfer;

/** What an {@link Agreement} may do to its target. */
public enum Writes {
    /** Add the rows that are missing. */
    INSERT,
    /** Also bring changed rows up to date. */
    UPSERT,
    /** Also delete the rows that the source lacks. */
    ALL
}

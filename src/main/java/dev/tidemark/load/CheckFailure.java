package dev.tidemark.load;

import dev.tidemark.Failure;
import dev.tidemark.Words;

/** One of a load's {@code checks} returned a row. */
public final class CheckFailure extends Failure {
    private static final long serialVersionUID = 1L;

    private final String name;

    CheckFailure(String name, String rows) {
        super("the check " + Words.quoted(name) + " returned " + rows
                + ". The batch was rolled back. Mend the source or the check, and run again.");
        this.name = name;
    }

    String name() {
        return name;
    }
}

package dev.tidemark.transfer;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Deleting much needs consent: a source that is suddenly nearly empty is more often broken than right.
 *
 * @param work what would delete, as in {@code the reload}
 * @param place where, as in {@code [2024-01-01, 2024-02-01)} or the table's name
 */
public record ShrinkGuard(String work, String place, boolean allowed) {
    public static final String CONSENT = "Nothing was changed. If the source is right, add --allow-shrink.";

    private static final int LEAST_LOSS = 10;

    /** The work was stopped for want of consent. */
    public static final class Refused extends Failure {
        private static final long serialVersionUID = 1L;

        private Refused(String message) {
            super(message);
        }
    }

    /** Stops the work if it deletes too much. The rows that it covers are counted only when that matters. */
    public void check(long inserted, long deleted, LongSupplier covered) {
        Optional<String> refusal = refusal(inserted, deleted, covered);
        if (refusal.isPresent()) {
            throw new Refused(refusal.get());
        }
    }

    /** The words with which {@link #check} would stop. */
    public Optional<String> refusal(long inserted, long deleted, LongSupplier covered) {
        long lost = deleted - inserted;
        if (allowed || lost < LEAST_LOSS) {
            return Optional.empty();
        }
        long before = covered.getAsLong();
        return (before - lost) * 2 < before
                ? Optional.of("%s would delete %s of %s in %s. %s"
                        .formatted(work, Words.number(deleted), Words.count(before, "row"), place, CONSENT))
                : Optional.empty();
    }
}

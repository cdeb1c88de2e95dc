package dev.tidemark.load.runid;

import dev.tidemark.Failure;

/** A run ID that cannot be loaded. It is found before anything is written, so the run IDs below it can still be. */
final class BadRunId extends Failure {
    private static final long serialVersionUID = 1L;

    private final long runId;
    private final String fault;

    /** @param wayOut a command, which makes sense only for a run ID that stays in staging */
    BadRunId(long runId, String fault, String wayOut) {
        super(fault + " " + wayOut);
        this.runId = runId;
        this.fault = fault;
    }

    static String skipIt(String load, long runId) {
        return "To set it aside: tidemark skip %s --run-id %d".formatted(load, runId);
    }

    static String reloadIt(String load, long runId) {
        return "tidemark reload %s --run-id %d".formatted(load, runId);
    }

    static String keepHistory(String load, long through) {
        return "To keep what is loaded as it is: tidemark adopt %s --through-run-id %d".formatted(load, through);
    }

    /** A fault in the staged rows themselves. */
    static BadRunId holding(String load, long runId, String fault, String remedy) {
        return new BadRunId(
                runId,
                "run ID %d has %s. Nothing of it or of a later run ID was loaded. %s.".formatted(runId, fault, remedy),
                skipIt(load, runId));
    }

    static BadRunId nullKey(String load, long runId, String key) {
        return holding(
                load,
                runId,
                "the key " + key + ", and a key cannot be NULL",
                "Mend its rows, or leave them out with 'where'");
    }

    /** History from {@code change} on would have to be worked out from a run ID that staging no longer has. */
    static BadRunId unmendable(String load, Change change, long purged) {
        RunId first = change.runIds().get(0);
        String what = switch (first.state()) {
            case NEW -> "came late";
            case GROWN -> "gained rows";
            case WITHDRAWN -> "is to be taken out";
            default -> "is to be loaded again";
        };
        return new BadRunId(
                first.id(),
                "run ID %d %s, but the history after it cannot be mended: the later run ID %d was purged from staging."
                                .formatted(first.id(), what, purged)
                        + " Nothing was changed. Stage the purged rows again, if you still have them.",
                first.isLoaded()
                        ? keepHistory(
                                load,
                                change.later().stream()
                                        .mapToLong(RunId::id)
                                        .max()
                                        .orElse(first.id()))
                        : skipIt(load, first.id()));
    }

    String fault() {
        return fault;
    }

    long runId() {
        return runId;
    }
}

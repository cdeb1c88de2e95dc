package dev.tidemark.load.runid;

import java.util.List;

/**
 * Run IDs to put into a target, put in again or take out, with the loaded ones that this may affect.
 *
 * @param runIds lowest first
 * @param later the other run IDs in the target from {@code from} up, lowest first
 * @param from the lowest run ID whose rows may be touched
 * @param through the highest, but for those of {@code later}
 * @param sweeps whether rows of any other run ID between those two are out of place
 */
record Change(List<RunId> runIds, List<RunId> later, long from, long through, boolean sweeps) {
    static Change of(List<RunId> runIds, List<RunId> later) {
        return new Change(
                runIds, later, runIds.get(0).id(), runIds.get(runIds.size() - 1).id(), false);
    }

    /** Those whose staged rows are read. */
    List<RunId> incoming() {
        return runIds.stream().filter(RunId::counts).toList();
    }

    /** Whether the target may have rows of these run IDs already. */
    boolean replaces() {
        return sweeps || runIds.stream().anyMatch(RunId::isLoaded);
    }

    /** A condition for those rows. */
    String replaced(String runIdColumn) {
        return sweeps
                ? "%s between %d and %d".formatted(runIdColumn, from, through)
                : runIdColumn + " = any("
                        + RunId.array(runIds.stream().filter(RunId::isLoaded).toList()) + ")";
    }
}

package dev.tidemark.load.runid;

import dev.tidemark.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How plans, logs and the status speak of run IDs. */
final class Wording {
    private static final int MOST_NAMED = 4;

    private Wording() {}

    /** {@code run ID 7}, {@code run IDs 7, 9}, {@code 100 run IDs, 7 to 106}. */
    static String runIds(List<RunId> runIds) {
        if (runIds.size() > MOST_NAMED) {
            return "%s, %d to %d"
                    .formatted(
                            Words.count(runIds.size(), "run ID"),
                            runIds.get(0).id(),
                            runIds.get(runIds.size() - 1).id());
        }
        return runIds.stream()
                .map(runId -> String.valueOf(runId.id()))
                .collect(Collectors.joining(", ", runIds.size() == 1 ? "run ID " : "run IDs ", ""));
    }

    /** The same, grouped by why they wait: {@code run ID 5 (late) and run IDs 8, 9}. */
    static String batch(Backlog backlog, List<RunId> runIds) {
        Map<String, List<RunId>> byReason = new LinkedHashMap<>();
        runIds.forEach(runId -> byReason.computeIfAbsent(reason(backlog, runId), unused -> new ArrayList<>())
                .add(runId));
        return byReason.entrySet().stream()
                .map(group -> runIds(group.getValue()) + group.getKey())
                .collect(Collectors.joining(" and "));
    }

    private static String reason(Backlog backlog, RunId runId) {
        return switch (runId.state()) {
            case GROWN -> " (grown)";
            case WITHDRAWN -> " (skipped: out of the target)";
            case EDITED -> " (again, after an edit)";
            case REPLACED, RESET, REFILLED -> " (again)";
            default -> backlog.isLate(runId) ? " (late)" : "";
        };
    }
}

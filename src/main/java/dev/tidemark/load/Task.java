package dev.tidemark.load;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.control.Event;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Something to do with a load. Whatever it is, it gets the same lock, batches, checks and record.
 *
 * @param verb the command's word, as runs are recorded
 * @param route the route that does it under the lock
 * @param planner as {@link Load#plan}
 */
public record Task(String verb, String route, Function<LoadRun, List<Piece>> planner) {
    public static final String RUN = "run";

    public static Task of(String verb, Function<LoadRun, List<Piece>> planner) {
        return new Task(verb, Load.BATCHES, planner);
    }

    public static Task run(Load load) {
        return new Task(RUN, load.route(), load::plan);
    }

    public static Task reset() {
        return of(
                "reset",
                run -> List.of(Piece.bookkeeping(
                        "forget its progress", () -> run.load().reset(run))));
    }

    public static Task verify(boolean repair) {
        return of(repair ? "repair" : "verify", run -> {
            if (run.isPreview()) {
                return List.of(Piece.bookkeeping("compare its targets with their source", () -> {}));
            }
            List<Verdict> verdicts = run.load().verify(run);
            verdicts.forEach(verdict -> run.report(verdict.outcome()));
            List<Verdict> differing = verdicts.stream()
                    .filter(verdict -> verdict.outcome().differences() > 0)
                    .toList();
            long rows = differing.stream()
                    .mapToLong(verdict -> verdict.outcome().differences())
                    .sum();
            if (rows > 0) {
                String found = Words.count(rows, "difference") + " in "
                        + String.join(
                                ", ",
                                differing.stream()
                                        .map(verdict -> verdict.outcome().target())
                                        .toList());
                run.event(
                        Event.VERIFY_DIFFERS,
                        "found " + found + (repair ? ", to be mended now." : "."),
                        Map.of("differences", rows, "repair", repair));
                if (!repair) {
                    throw new Failure("found " + found + ". Nothing was changed. To mend: tidemark verify "
                            + run.load().name() + " --repair");
                }
            }
            return differing.stream()
                    .flatMap(verdict -> verdict.repair().get().stream())
                    .toList();
        });
    }
}

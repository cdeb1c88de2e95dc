package dev.tidemark.surface.http.page;

import dev.tidemark.load.Task;
import java.util.List;

/**
 * Runs, newest first.
 *
 * @param older the address of the ones before, or empty
 */
record RunList(List<Line> lines, boolean onlyFailed, String older) {
    static final int PAGE = 40;

    /** @param work what it did besides running, such as {@code reload} */
    record Line(
            long id,
            String link,
            String name,
            String nameLink,
            String work,
            String state,
            String trigger,
            Display.Moment began,
            String took,
            RowCounts rows,
            String error) {

        static Line of(Look look, RunHistory.Run run) {
            return new Line(
                    run.id(),
                    Display.runLink(run.id()),
                    run.name(),
                    look.link(run.name()),
                    run.verb().equals(Task.RUN) ? run.resumes() == null ? "" : "resumed" : run.verb(),
                    run.state(),
                    run.trigger(),
                    look.display().moment(run.startedAt()),
                    Display.span(look.display().took(run.state(), run.startedAt(), run.endedAt())),
                    RowCounts.of(run.rows()),
                    Display.message(run.error()));
        }
    }

    static RunList all(Look look, Query query) {
        return of(look, look.history().runs(query.has("failed"), query.before(), PAGE), query);
    }

    static RunList of(Look look, List<RunHistory.Run> runs, Query query) {
        return new RunList(
                runs.stream().map(run -> Line.of(look, run)).toList(),
                query.has("failed"),
                runs.size() < PAGE ? "" : query.older(runs.get(PAGE - 1).id()));
    }
}

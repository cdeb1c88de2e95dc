package dev.tidemark.surface.http.page;

import dev.tidemark.control.Events;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * A stretch of the event log, read as {@link RunHistory} reads runs.
 *
 * @param older the address of the stretch before, or empty
 */
record EventList(List<Line> lines, boolean onlyProblems, String older) {
    private static final int PAGE = 100;
    private static final String PROBLEMS = "level <> 'info'";

    record Line(Display.Moment at, String level, String name, String subject, String link, String message) {}

    static EventList all(Look look, Query query) {
        boolean problems = query.has("problems");
        List<Events.Logged> events =
                read(look, (problems ? PROBLEMS : "true") + " and id < ? order by id desc", PAGE, query.before());
        return new EventList(
                lines(look, events),
                problems,
                events.size() < PAGE ? "" : query.older(events.get(PAGE - 1).id()));
    }

    /** The newest, but for the good runs that would crowd out all else. */
    static List<Line> notable(Look look, int limit) {
        return lines(look, read(look, "name <> 'run.succeeded' order by id desc", limit));
    }

    static List<Line> ofLoad(Look look, String load, int limit) {
        return lines(look, read(look, "load between ? and ? order by load desc, id desc", limit, load, load));
    }

    /** Events name no run, so these are the ones of its job or load while it ran, oldest first. */
    static List<Line> ofRun(Look look, RunHistory.Run run, Instant end) {
        String subject = run.isJob() ? "job = ?" : "job is null and load = ?";
        // A run's last event is logged a moment after its end.
        return lines(
                look,
                read(
                        look,
                        "at between ? and ? and " + subject + " and (at <= ? or detail ->> 'run' = ?) order by at, id",
                        PAGE,
                        run.startedAt(),
                        end.plusSeconds(60),
                        run.name(),
                        end,
                        String.valueOf(run.id())));
    }

    private static List<Events.Logged> read(Look look, String where, int limit, Object... arguments) {
        return look.warehouse()
                .list(
                        "select id, at, name, level, job, load, message, detail::text from tidemark.event where "
                                + where + " limit " + limit,
                        Events.Logged::read,
                        arguments);
    }

    private static List<Line> lines(Look look, List<Events.Logged> events) {
        return events.stream()
                .map(event -> {
                    String subject =
                            Objects.requireNonNullElse(event.load(), Objects.requireNonNullElse(event.job(), ""));
                    return new Line(
                            look.display().moment(event.at()),
                            event.level(),
                            event.name(),
                            subject,
                            look.link(subject),
                            Display.message(event.message()));
                })
                .toList();
    }
}

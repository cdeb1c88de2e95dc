package dev.tidemark.surface.http.page;

import dev.tidemark.Words;
import dev.tidemark.job.Overview;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Where one load stands.
 *
 * @param limit how much of its {@code fresh_within} has passed
 * @param written by its last run
 */
record LoadRow(
        String name,
        String link,
        String kind,
        String targets,
        String state,
        Optional<Display.Moment> good,
        Optional<Limit> limit,
        String position,
        String waiting,
        List<String> notes,
        String written,
        Chart chart) {

    record Limit(String within, String used, String tone) {}

    static LoadRow of(Look look, Overview.LoadView load, Chart chart) {
        Display display = look.display();
        Optional<Duration> age = Optional.ofNullable(load.succeededAt())
                .map(good -> Duration.between(good, display.now()).abs());
        return new LoadRow(
                load.name(),
                Display.loadLink(load.name()),
                load.kind(),
                String.join(", ", load.targets()),
                load.state().equals("incomplete") && BackfillBar.isUnderWay(load) ? "backfilling" : load.state(),
                Optional.ofNullable(load.succeededAt()).map(display::ago),
                look.setup()
                        .load(load.name())
                        .definition()
                        .freshWithin()
                        .map(within -> new Limit(
                                Display.rough(within),
                                Display.percent(
                                        (double) age.orElse(Duration.ZERO).toMillis(), (double) within.toMillis()),
                                load.stale() ? "stale" : "ok")),
                load.position(),
                load.waiting(),
                load.notes().stream().map(Display::message).toList(),
                load.last() == null ? "" : Words.number(load.last().rowsWritten()),
                chart);
    }
}

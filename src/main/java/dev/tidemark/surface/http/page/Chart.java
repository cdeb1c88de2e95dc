package dev.tidemark.surface.http.page;

import dev.tidemark.control.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Rows written by each run of a load, as stacked bars with the newest on the right. Lengths are shares of the drawing. */
record Chart(List<Bar> bars, String top, String half, String first, String last) {
    /** A run that wrote little or nothing must still be seen. */
    private static final double LEAST = 0.04;

    record Bar(String x, String width, String link, String title, List<Part> parts) {}

    record Part(String kind, String y, String height) {}

    static Chart of(List<RunHistory.Step> steps, int slots, Display display) {
        long top = ceiling(
                steps.stream().mapToLong(step -> step.rows().written()).max().orElse(0));
        List<Bar> bars = new ArrayList<>();
        for (RunHistory.Step step : steps) {
            bars.add(new Bar(
                    Display.percent(slots - steps.size() + bars.size() + 0.14, slots),
                    Display.percent(0.72, slots),
                    Display.runLink(step.run()),
                    display.moment(step.startedAt()).brief() + ": " + step.state() + ", " + step.rows(),
                    parts(step, top)));
        }
        return new Chart(
                bars,
                Display.compact(top),
                Display.compact(top / 2),
                steps.size() < slots
                        ? ""
                        : display.moment(steps.get(0).startedAt()).brief(),
                steps.isEmpty()
                        ? ""
                        : display.moment(steps.get(steps.size() - 1).startedAt())
                                .brief());
    }

    /** A round number with a round half, at or above the most. */
    static long ceiling(long most) {
        for (long power = 1; ; power *= 10) {
            for (long factor : new long[] {2, 4, 6, 8, 10}) {
                if (factor * power >= most) {
                    return factor * power;
                }
            }
        }
    }

    private static List<Part> parts(RunHistory.Step step, long top) {
        Counts rows = step.rows();
        List<Part> parts = new ArrayList<>();
        if (Concerns.isBad(step.state())) {
            parts.add(part("failure", 0, 1));
        }
        if (rows.written() == 0) {
            parts.add(part(Concerns.isBad(step.state()) ? "failure-foot" : "idle", 0, LEAST / 2));
            return parts;
        }
        double scale = Math.max(1.0 / top, LEAST / rows.written());
        double base = 0;
        for (Map.Entry<String, Long> share : List.of(
                Map.entry("inserted", rows.inserted()),
                Map.entry("updated", rows.updated()),
                Map.entry("deleted", rows.deleted()))) {
            if (share.getValue() > 0) {
                parts.add(part(share.getKey(), base, scale * share.getValue()));
                base += scale * share.getValue();
            }
        }
        return parts;
    }

    private static Part part(String kind, double base, double height) {
        return new Part(kind, Display.percent(Math.max(0, 1 - base - height), 1), Display.percent(height, 1));
    }
}

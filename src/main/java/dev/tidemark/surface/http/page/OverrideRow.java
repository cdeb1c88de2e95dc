package dev.tidemark.surface.http.page;

import dev.tidemark.config.Times;
import dev.tidemark.control.Overrides;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** An override that waits for its job's next run. */
record OverrideRow(
        String job,
        String step,
        String link,
        String from,
        String before,
        List<String> flags,
        String reason,
        String by,
        Display.Moment set) {

    static OverrideRow of(Look look, Overrides.Listed override) {
        List<String> flags = new ArrayList<>();
        if (override.only()) {
            flags.add("only");
        }
        if (override.keep()) {
            flags.add("keep");
        }
        if (override.allowShrink()) {
            flags.add("allow-shrink");
        }
        return new OverrideRow(
                override.job(),
                override.step(),
                look.link(override.step()),
                Times.show(
                        override.from().truncatedTo(ChronoUnit.SECONDS),
                        look.display().zone()),
                Times.show(
                        override.before().truncatedTo(ChronoUnit.SECONDS),
                        look.display().zone()),
                flags,
                Display.message(override.reason()),
                Display.message(override.setBy()),
                look.display().moment(override.setAt()));
    }
}

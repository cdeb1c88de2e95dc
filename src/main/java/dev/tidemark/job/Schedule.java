package dev.tidemark.job;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** When a job runs by itself. With no lines, never. */
public record Schedule(List<CronLine> lines, ZoneId zone) {
    public boolean isEmpty() {
        return lines.isEmpty();
    }

    /** The lines as they were typed. */
    public List<String> texts() {
        return lines.stream().map(CronLine::text).toList();
    }

    public List<Cron> crons() {
        return lines.stream().flatMap(line -> line.crons().stream()).toList();
    }

    /** Differs when the schedule was edited. */
    public String definition() {
        return String.join("; ", texts()) + " in " + zone.getId();
    }

    /** The first tick after a moment. */
    public Optional<Instant> next(Instant after) {
        return crons().stream().flatMap(cron -> cron.next(after, zone).stream()).min(Comparator.naturalOrder());
    }
}

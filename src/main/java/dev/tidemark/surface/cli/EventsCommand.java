package dev.tidemark.surface.cli;

import dev.tidemark.Misuse;
import dev.tidemark.config.Times;
import dev.tidemark.control.Events;
import dev.tidemark.database.Session;
import dev.tidemark.job.Setup;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Show the event log, oldest first.",
        footer = "%nExample: tidemark events open_ar --name 'backup.*' --since 3d")
final class EventsCommand extends WarehouseCommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only those of this job or load.")
    @Nullable
    String subject;

    @Option(names = "--name", paramLabel = "EVENT", description = "Only events of this name; * stands for any text.")
    @Nullable
    String name;

    @Option(names = "--since", paramLabel = "TIME", description = "A time, or a duration such as 6h.")
    @Nullable
    String since;

    @Option(names = "--limit", paramLabel = "N", description = "How many of the newest to show. Default: 100.")
    int limit = 100;

    @Override
    void call(Setup setup, Session warehouse) {
        if (limit < 1 || limit > 100_000) {
            throw new Misuse("--limit is from 1 to 100000. For more, query the view tidemark.events.");
        }
        ZoneId zone = setup.config().zone();
        Instant from = since == null
                ? null
                : since.matches(Times.DURATION_PATTERN)
                        ? setup.clock().instant().minus(Times.duration(since))
                        : Times.instant(since, zone);
        List<Events.Logged> events = new Events(warehouse).newest(limit, name, subject, from);
        if (events.isEmpty() && subject != null) {
            // Only now: events outlast the job or the load that they name.
            setup.loadsOf(subject);
        }
        var table = new TextTable("at", "level", "event", "of", "message");
        for (Events.Logged event : events) {
            String of = event.load() != null ? event.load() : Objects.requireNonNullElse(event.job(), "");
            table.add(Times.clock(event.at(), zone), event.level(), event.name(), of, event.message());
        }
        print(events, () -> events.isEmpty() ? "No events." : table.toString());
    }
}

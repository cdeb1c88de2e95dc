package dev.tidemark.load.file;

import dev.tidemark.Words;
import dev.tidemark.load.LoadRun;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Waits until files have not been written to for a while. File times go by the machine's clock, and so does this. */
record Settling(Duration settle, LoadRun run) {
    /** How much longer than {@code settle} a run waits for a file that keeps changing. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** A file, and since when it is known to be unchanged. A time from a clock that runs ahead counts from now. */
    private record Watched(FileState file, Instant since) {
        static Watched from(FileState file, Instant now) {
            return new Watched(file, file.modified().isAfter(now) ? now : file.modified());
        }
    }

    /** Those of the files that settle, as they are then. */
    List<FileState> await(List<FileState> files) {
        Instant start = Instant.now();
        Instant deadline = start.plus(settle).plus(PATIENCE);
        List<Watched> watched =
                files.stream().map(file -> Watched.from(file, start)).toList();
        Instant now = start;
        List<Watched> restless = restless(watched, now);
        if (!restless.isEmpty()) {
            run.say("waiting for " + Words.count(restless.size(), "file") + " to be unchanged for " + Words.span(settle)
                    + ".");
        }
        while (!restless.isEmpty() && now.isBefore(deadline)) {
            // In the warehouse, because cutting its connections is how a run is stopped.
            run.warehouse().execute("select pg_sleep(0.2)");
            now = Instant.now();
            watched = lookAgain(watched);
            restless = restless(watched, now);
        }
        for (Watched late : restless) {
            run.say(late.file().name() + " is still being written, and is left for the next run.");
        }
        return watched.stream()
                .filter(Predicate.not(Set.copyOf(restless)::contains))
                .map(Watched::file)
                .toList();
    }

    private List<Watched> restless(List<Watched> watched, Instant now) {
        return watched.stream()
                .filter(each -> each.since().plus(settle).isAfter(now))
                .toList();
    }

    private static List<Watched> lookAgain(List<Watched> watched) {
        return watched.stream()
                .flatMap(each -> FileState.of(each.file().path())
                        .map(file -> file.equals(each.file()) ? each : new Watched(file, Instant.now()))
                        .stream())
                .toList();
    }
}

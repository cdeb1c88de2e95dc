package dev.tidemark.daemon;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.control.RunQueue;
import dev.tidemark.control.RunQueue.Outcome;
import dev.tidemark.job.Setup;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The bean {@code triggers} of {@code routes/triggers.yaml}. A file gets a name of its own in {@code queued/}, by a
 * rename that only one daemon can win, and the queue takes that name once. So any step here may be repeated.
 */
public record TriggerFolder(Daemon daemon) {
    public static final String QUEUED = "queued";

    private static final String RESULT = ".result";
    private static final Pattern QUEUED_NAME = Pattern.compile("(?s)[0-9a-f-]{36}_(.+)");
    private static final int LONGEST_SUBJECT = 63;

    /** A shell makes the file before it writes to it, and an empty one is an order too. */
    private static final Duration SETTLE = Duration.ofSeconds(1);

    /** File times go by the machine's clock. One from a clock that runs ahead is not waited for. */
    public boolean isReady(File file) {
        return TriggerFile.subject(file.getName()).isPresent()
                && Math.abs(System.currentTimeMillis() - file.lastModified()) >= SETTLE.toMillis();
    }

    public void take(File file) throws IOException {
        Path queued = Files.createDirectories(file.toPath().resolveSibling(QUEUED));
        // A name too long to get a prefix is no job's, and loses its start on the way to failed/.
        String name = file.getName();
        if (TriggerFile.subject(name).orElseThrow().length() > LONGEST_SUBJECT) {
            name = "~" + name.substring(name.offsetByCodePoints(name.length(), -30));
        }
        try {
            Files.move(file.toPath(), queued.resolve(UUID.randomUUID() + "_" + name), ATOMIC_MOVE);
        } catch (NoSuchFileException anotherDaemonTookIt) {
            // That one carries on with it.
        }
    }

    public boolean isTaken(File file) {
        return droppedAs(file.toPath()).flatMap(TriggerFile::subject).isPresent();
    }

    private static Optional<String> droppedAs(Path queued) {
        Matcher parts = QUEUED_NAME.matcher(queued.getFileName().toString());
        return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
    }

    /** Adds a file in {@code queued/} to the run queue, unless it is there. One that is wrong is answered at once. */
    public void queue(File taken) {
        Path file = taken.toPath();
        String name = droppedAs(file).orElseThrow();
        String subject = TriggerFile.subject(name).orElseThrow();
        Setup setup = daemon.setup();
        daemon.pool().use(warehouse -> {
            var queue = new RunQueue(warehouse);
            if (queue.has(taken.getName())) {
                if (!setup.has(subject)) {
                    queue.refuseAll(List.of(subject));
                }
                return;
            }
            try {
                daemon.queue(TriggerFile.read(file, subject, setup.config().zone()), RunQueue.FILE, taken.getName());
            } catch (Misuse fault) {
                String error = String.valueOf(fault.getMessage()).replace(file.toString(), name);
                answer(queue, file, new Outcome(null, error, 0, 0, 0));
            }
        });
    }

    /** Once its run has ended, moves a file to {@code done/} or {@code failed/}, with the result beside it. */
    public void answer(File taken) {
        daemon.pool().use(warehouse -> {
            var queue = new RunQueue(warehouse);
            queue.outcome(taken.getName()).ifPresent(outcome -> answer(queue, taken.toPath(), outcome));
        });
    }

    private void answer(RunQueue queue, Path file, Outcome outcome) {
        queue.answer(file.getFileName().toString(), () -> {
            try {
                if (Files.exists(file, NOFOLLOW_LINKS)) {
                    shelve(file, outcome);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private void shelve(Path file, Outcome outcome) throws IOException {
        String name = droppedAs(file).orElseThrow();
        String subject = TriggerFile.subject(name).orElseThrow();
        Path shelf = Files.createDirectories(
                file.resolveSibling("").resolveSibling(outcome.error() == null ? "done" : "failed"));
        Path place = shelf.resolve(name);
        if (Files.exists(place, NOFOLLOW_LINKS)) {
            Object tag = outcome.run() == null ? UUID.randomUUID().toString().substring(0, 8) : outcome.run();
            place = shelf.resolve(subject + "~" + tag + name.substring(subject.length()));
        }
        Path result = Path.of(place + RESULT);
        Files.deleteIfExists(result);
        Files.writeString(result, describe(subject, outcome), StandardOpenOption.CREATE_NEW);
        Files.move(file, place, ATOMIC_MOVE);
        if (outcome.run() == null) {
            daemon.log("The trigger file " + name + " was refused: " + outcome.error());
        }
    }

    private static String describe(String subject, Outcome outcome) {
        String head = outcome.run() == null
                ? subject + " failed: it was not run."
                : "%s %s (run %d): %s inserted, %s updated, %s deleted."
                        .formatted(
                                subject,
                                outcome.error() == null ? "succeeded" : "failed",
                                outcome.run(),
                                Words.count(outcome.inserted(), "row"),
                                Words.number(outcome.updated()),
                                Words.number(outcome.deleted()));
        return head + "\n" + (outcome.error() == null ? "" : outcome.error() + "\n");
    }
}

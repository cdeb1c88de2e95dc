package dev.tidemark.daemon;

import dev.tidemark.control.RunQueue;
import dev.tidemark.job.Job;
import dev.tidemark.job.Setup;
import dev.tidemark.load.file.FileLoad;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bean {@code watches} of {@code routes/triggers.yaml}: queues a job with {@code watch} when a file lands for it. */
public final class Watches {
    private record Watch(String job, FileLoad load) {
        String name() {
            return job + "." + load.name();
        }
    }

    private final Daemon daemon;

    /** The files that a run was queued for. One that a failed run leaves behind must not set off another, and another. */
    private final Map<String, Set<String>> seen = new HashMap<>();

    private Map<Path, List<Watch>> byFolder = Map.of();
    private @Nullable Setup listed;

    public Watches(Daemon daemon) {
        this.daemon = daemon;
    }

    private static Stream<FileLoad> fileLoads(Job job) {
        return job.loads().stream().filter(FileLoad.class::isInstance).map(FileLoad.class::cast);
    }

    /** Whether a run of the job would find a file. It may not, if the run before took it, or another daemon saw it too. */
    static boolean hasFiles(Job job) {
        return fileLoads(job).anyMatch(load -> !load.waiting().isEmpty());
    }

    @SuppressWarnings("ReferenceEquality") // An edit makes a new Setup.
    private Map<Path, List<Watch>> watches() {
        Setup setup = daemon.setup();
        if (setup != listed) {
            byFolder = setup.jobs().values().stream()
                    .filter(job -> job.watch() && daemon.serves(job.name()))
                    .flatMap(job -> fileLoads(job).map(load -> new Watch(job.name(), load)))
                    .collect(Collectors.groupingBy(watch -> watch.load().folder()));
            listed = setup;
        }
        return byFolder;
    }

    /** The folders to watch, each with a name for its route. */
    public synchronized Map<String, Path> folders() {
        return watches().entrySet().stream()
                .collect(Collectors.toMap(
                        folder -> folder.getValue().get(0).load().name(), Map.Entry::getKey));
    }

    public synchronized boolean isNew(File file) {
        return !surprisedBy(file.toPath()).isEmpty();
    }

    private List<Watch> surprisedBy(Path file) {
        return watches().getOrDefault(Objects.requireNonNull(file.getParent()), List.of()).stream()
                .filter(watch -> watch.load().takes(file))
                .filter(watch -> stamp(file)
                        .anyMatch(stamp ->
                                !seen.getOrDefault(watch.name(), Set.of()).contains(stamp)))
                .toList();
    }

    /** Queues one run for this file and all that lie beside it. */
    public synchronized void queue(File file) {
        for (Watch watch : surprisedBy(file.toPath())) {
            Set<String> waiting =
                    watch.load().waiting().stream().flatMap(Watches::stamp).collect(Collectors.toSet());
            daemon.queue(RunQueue.Order.run(watch.job()), RunQueue.WATCH, null);
            seen.put(watch.name(), waiting);
        }
    }

    /** With the time of the last change of any kind, since a file that is moved back from failed/ keeps all else. */
    private static Stream<String> stamp(Path file) {
        try {
            return Stream.of(file.getFileName() + " " + Files.readAttributes(file, "unix:ctime,size,ino"));
        } catch (IOException gone) {
            return Stream.empty();
        }
    }
}

package dev.tidemark.job;

import dev.tidemark.Misuse;
import dev.tidemark.load.Load;
import dev.tidemark.load.Task;
import dev.tidemark.load.window.WindowLoad;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The request to reload a window, whichever surface asks. */
public final class Reloads {
    private Reloads() {}

    /** For a window load, or for all of a job's in one transaction. */
    public static Request of(Setup setup, String name, Instant from, Optional<Instant> before) {
        if (before.isPresent() && !from.isBefore(before.get())) {
            throw new Misuse("from (" + from + ") is not before before (" + before.get() + ").");
        }
        List<Load> windows = setup.loadsOf(name).stream()
                .filter(WindowLoad.class::isInstance)
                .toList();
        if (windows.isEmpty()) {
            throw new Misuse(name + " has no window load, so it has no window to reload."
                    + (setup.loads().containsKey(name) ? setup.again(setup.load(name)) : ""));
        }
        return Request.together(
                setup, name, windows, Task.of("reload", run -> ((WindowLoad) run.load()).reload(run, from, before)));
    }
}

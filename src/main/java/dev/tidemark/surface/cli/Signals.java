package dev.tidemark.surface.cli;

import dev.tidemark.Failure;
import java.util.function.IntSupplier;

/** What a command does when its process is told to end. */
final class Signals {
    private Signals() {}

    /** Does the work. On Ctrl-C or SIGTERM meanwhile, the process ends once {@code onSignal} has run. */
    static int guard(Runnable onSignal, IntSupplier work) {
        var hook = new Thread(onSignal);
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException ending) {
            throw new Failure("Tidemark was told to end.", ending);
        }
        try {
            return work.getAsInt();
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException alreadyRunning) {
                // The process is ending, and the hook is doing its work.
            }
        }
    }
}

package dev.tidemark.daemon;

import dev.tidemark.control.Runs;
import dev.tidemark.job.Run;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.Setup;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The turns that this daemon is taking: the bean {@code turns} of {@code routes/daemon.yaml}. */
public final class Turns {
    private final Daemon daemon;
    private final Map<String, Turn> underWay = new HashMap<>();
    private boolean stopping;

    public Turns(Daemon daemon) {
        this.daemon = daemon;
    }

    /** A turn at a row of {@code tidemark.claimable}, or null when this daemon may not run it or has its hands full. */
    public synchronized @Nullable Turn offer(long id, String name) {
        Setup setup = daemon.setup();
        if (stopping
                || !daemon.serves(name)
                || underWay.containsKey(name)
                || underWay.size() >= setup.daemon().maxRuns()) {
            return null;
        }
        var turn = new Turn(setup, id, name);
        underWay.put(name, turn);
        return turn;
    }

    public void finish(Turn turn, RunReport report) {
        turn.finish(report);
    }

    public void end(Turn turn) {
        try {
            turn.release();
        } finally {
            synchronized (this) {
                underWay.remove(turn.name());
                notifyAll();
            }
        }
    }

    /**
     * Cuts short the runs that have lost their lock. They could commit nothing anyway, but a long statement would hold
     * its load against the run that resumes them.
     */
    public void abandonLost() {
        String warehouse = daemon.setup().databases().warehouse().identity();
        List<Run> runs = runs().stream()
                .filter(run -> run.setup().databases().warehouse().identity().equals(warehouse))
                .toList();
        if (runs.isEmpty()) {
            return;
        }
        Set<Long> lost = daemon.pool()
                .ask(session ->
                        new Runs(session).dead(runs.stream().map(Run::id).toList()));
        runs.stream().filter(run -> lost.contains(run.id())).forEach(run -> {
            run.interrupt();
            run.control().abort();
        });
    }

    private synchronized List<Run> runs() {
        return underWay.values().stream().flatMap(turn -> turn.run().stream()).toList();
    }

    /** Takes no more turns, interrupts the runs under way, and waits for them to record that. */
    public synchronized void stop(Duration patience) throws InterruptedException {
        stopping = true;
        underWay.values().forEach(Turn::interrupt);
        long deadline = System.nanoTime() + patience.toNanos();
        while (!underWay.isEmpty() && System.nanoTime() < deadline) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }
}

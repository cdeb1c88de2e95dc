package dev.tidemark.route;

import dev.tidemark.daemon.Daemon;
import dev.tidemark.job.Pauses;
import java.util.function.BooleanSupplier;
import org.apache.camel.Route;
import org.apache.camel.support.RoutePolicySupport;

/** The policy of the routes {@code job-<name>}: stopping or suspending one is {@code pause}, and starting it {@code resume}. */
final class Pausing extends RoutePolicySupport {
    static final String PREFIX = "job-";

    private final Daemon daemon;
    private final BooleanSupplier isDaemonsOwnDoing;

    Pausing(Daemon daemon, BooleanSupplier isDaemonsOwnDoing) {
        this.daemon = daemon;
        this.isDaemonsOwnDoing = isDaemonsOwnDoing;
    }

    @Override
    public void onStop(Route route) {
        record(route, true);
    }

    @Override
    public void onSuspend(Route route) {
        record(route, true);
    }

    @Override
    public void onStart(Route route) {
        record(route, false);
    }

    @Override
    public void onResume(Route route) {
        record(route, false);
    }

    /** If the warehouse cannot be told, the sweep puts the route back as it was. */
    private void record(Route route, boolean paused) {
        if (isDaemonsOwnDoing.getAsBoolean() || !route.getCamelContext().isStarted()) {
            return;
        }
        String job = route.getRouteId().substring(PREFIX.length());
        try {
            boolean changed = daemon.pool().ask(warehouse -> {
                var pauses = new Pauses(daemon.setup(), warehouse);
                return paused ? pauses.pause(job, "jmx") : pauses.resume(job);
            });
            if (changed) {
                daemon.log(job + (paused ? " is paused" : " is resumed") + ", through its route.");
            }
        } catch (RuntimeException fault) {
            daemon.stumbled(fault);
        }
    }
}

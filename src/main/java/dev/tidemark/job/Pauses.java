package dev.tidemark.job;

import dev.tidemark.control.Schedules;
import dev.tidemark.database.Session;

/** Pausing and resuming a job, whichever surface asks. Each says whether it changed anything. */
public record Pauses(Setup setup, Session warehouse) {
    public boolean pause(String job, String by) {
        return new Schedules(warehouse)
                .pause(setup.job(job).name(), by, setup.clock().instant());
    }

    public boolean resume(String job) {
        return new Schedules(warehouse)
                .resume(
                        job,
                        setup.job(job).schedule().next(setup.clock().instant()).orElse(null));
    }
}

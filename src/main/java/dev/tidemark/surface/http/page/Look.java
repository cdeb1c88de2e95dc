package dev.tidemark.surface.http.page;

import dev.tidemark.database.Session;
import dev.tidemark.job.Job;
import dev.tidemark.job.Overview;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadStatus;
import java.util.Collection;
import java.util.function.Function;

/** All that one rendering of a page works from. */
record Look(Setup setup, Session warehouse, Function<Load, LoadStatus> statuses, Display display) {
    Overview overview(Collection<Job> jobs, Collection<Load> loads) {
        return Overview.read(setup, warehouse, jobs, loads, statuses);
    }

    RunHistory history() {
        return new RunHistory(warehouse);
    }

    /** Where a job or a load has its page; nowhere once it has left the configuration. */
    String link(String name) {
        return setup.jobs().containsKey(name)
                ? Display.jobLink(name)
                : setup.loads().containsKey(name) ? Display.loadLink(name) : "";
    }
}

package dev.tidemark.surface.http.page;

import dev.tidemark.database.Session;
import dev.tidemark.job.Setup;

/** All that one rendering of a page works from. */
record Look(Setup setup, Session warehouse, Display display) {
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

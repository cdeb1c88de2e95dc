package dev.tidemark.surface.cli;

import dev.tidemark.job.Request;
import picocli.CommandLine.Option;

/** The options of every command that writes rows. */
final class WorkOptions {
    @Option(names = "--allow-shrink", description = "Consent to deleting much.")
    boolean allowShrink;

    @Option(names = "--show-sql", description = "Log each statement.")
    boolean showSql;

    Request applyTo(Request request) {
        return request.allowShrink(allowShrink).showSql(showSql);
    }
}

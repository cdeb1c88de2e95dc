package dev.tidemark.surface.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tidemark.job.Request;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.Setup;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import picocli.CommandLine.Parameters;

/** A command that takes a job or a load, and goes on to the jobs that {@code then} strings to it. */
abstract class ChainCommand extends SetupCommand {
    @Parameters(paramLabel = "NAME", description = "A job or a load.")
    String name = "";

    /** One JSON document, however many jobs ran. */
    record Chain(@JsonUnwrapped RunReport first, List<RunReport> then) {}

    /**
     * As {@link #send}, for as long as each job succeeds.
     *
     * @param following completes the request for a later job, given the report of the one before
     */
    int sendChain(Setup setup, Request first, BiFunction<Request, RunReport, Request> following) {
        List<String> chain = setup.chain(name);
        List<RunReport> later = new ArrayList<>();
        try (var engine = cli().takeEngine()) {
            RunReport head = shown(engine.run(setup, first));
            RunReport last = head;
            while (last.succeeded() && later.size() + 1 < chain.size()) {
                last = shown(engine.run(setup, following.apply(Request.run(setup, chain.get(later.size() + 1)), last)));
                later.add(last);
            }
            print(new Chain(head, later), () -> "");
            return conclude(last);
        }
    }

    private RunReport shown(RunReport report) {
        if (!cli().json) {
            boolean laterPlan = report.id() == 0 && !report.name().equals(name);
            print(report, () -> (laterPlan ? "then " + report.name() + ":\n" : "") + Reports.text(report));
        }
        return report;
    }
}

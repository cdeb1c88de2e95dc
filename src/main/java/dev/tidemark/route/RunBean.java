package dev.tidemark.route;

import dev.tidemark.control.Overrides;
import dev.tidemark.job.Run;
import dev.tidemark.job.StepRun;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;

/** The bean {@code runs} of {@code routes/job.yaml}. */
public final class RunBean {
    public void useOwnConnection(Run run, Exchange exchange) {
        SqlEndpoints.use(exchange, run.control());
        exchange.getMessage().setHeader("job", run.overriddenJob());
    }

    public void takeSettings(Run run, List<Map<String, Object>> settings, List<Map<String, Object>> overrides) {
        run.use(
                settings.stream()
                        .collect(Collectors.toMap(
                                row -> String.valueOf(row.get("name")), row -> String.valueOf(row.get("value")))),
                overrides.stream().map(Overrides.Waiting::of).toList());
    }

    public List<StepRun> steps(Run run) {
        return run.steps();
    }
}

package dev.tidemark.route;

import dev.tidemark.job.Lane;
import dev.tidemark.job.Run;
import dev.tidemark.job.SqlStep;
import dev.tidemark.job.Step;
import dev.tidemark.job.StepRun;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.ProducerTemplate;

/** The bean {@code steps} of {@code routes/job.yaml}. */
public final class StepBean {
    private final ProducerTemplate producer;

    StepBean(ProducerTemplate producer) {
        this.producer = producer;
    }

    public boolean isParallel(StepRun step) {
        return step.step().action() instanceof Step.Parallel;
    }

    public boolean isSql(StepRun step) {
        return step.step().action() instanceof Step.Sql;
    }

    public boolean isUserRoute(StepRun step) {
        return step.step().action() instanceof Step.UserRoute;
    }

    public List<Lane> lanes(StepRun step) {
        return step.lanes();
    }

    public boolean wantsAttempt(StepRun step) {
        return step.wantsAttempt();
    }

    public void beginAttempt(StepRun step) {
        step.beginAttempt();
    }

    public void runSql(StepRun step) {
        SqlStep.run(step);
    }

    /** The user's route gets an exchange of its own, so that it sees none of Tidemark's objects or connections. */
    public void callUserRoute(StepRun step) {
        String uri = ((Step.UserRoute) step.step().action()).uri();
        if (step.isPreview()) {
            step.report("call the route");
            return;
        }
        Run run = step.run();
        producer.sendBodyAndHeaders(
                uri + "?block=false",
                "",
                Map.of(
                        "TidemarkJob",
                        run.overriddenJob(),
                        "TidemarkRun",
                        run.id(),
                        "TidemarkDate",
                        run.date().toString()));
    }

    public void failed(StepRun step, @ExchangeProperty(Exchange.EXCEPTION_CAUGHT) Throwable caught) {
        step.failed(caught);
    }

    public void finish(StepRun step) {
        step.finish();
    }
}

package dev.tidemark.route;

import dev.tidemark.job.Attempt;
import dev.tidemark.job.Batch;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;

/** The bean {@code batches} of {@code routes/load.yaml}. */
public final class BatchBean {
    public String route(Attempt attempt) {
        return "direct:" + attempt.route();
    }

    public List<Batch> plan(Attempt attempt) {
        return attempt.plan();
    }

    public void apply(Batch batch) {
        batch.apply();
    }

    public void check(Batch batch) {
        batch.check();
    }

    public void record(Batch batch) {
        batch.record();
    }

    public boolean isCommitted(Batch batch) {
        return batch.isCommitted();
    }

    public void afterCommit(Batch batch) {
        batch.afterCommit();
    }

    public void failed(Batch batch, @ExchangeProperty(Exchange.EXCEPTION_CAUGHT) Throwable caught) {
        batch.failed(caught);
    }
}

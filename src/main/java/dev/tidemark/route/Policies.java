package dev.tidemark.route;

import dev.tidemark.job.Attempt;
import dev.tidemark.job.Batch;
import dev.tidemark.job.StepRun;
import org.apache.camel.Exchange;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.spi.Policy;

/** What {@code routes/load.yaml} wraps its steps in. */
final class Policies {
    private Policies() {}

    /** Holds a step's load locks. Inside, the body is the {@link Attempt}, and {@code sql:} uses its session. */
    static Policy loadLock() {
        return new Around((exchange, inside) -> {
            StepRun step = exchange.getMessage().getMandatoryBody(StepRun.class);
            var attempt = new Attempt(step);
            boolean sound = false;
            try {
                attempt.lock();
                exchange.getMessage().setBody(attempt);
                SqlEndpoints.use(exchange, attempt.load().warehouse());
                inside.process(exchange);
                sound = !exchange.isFailed();
            } finally {
                exchange.getMessage().setBody(step);
                attempt.end(sound);
            }
        });
    }

    /** Commits a {@link Batch} unless a step inside failed. */
    static Policy oneTransaction() {
        return new Around((exchange, inside) -> {
            Batch batch = exchange.getMessage().getMandatoryBody(Batch.class);
            batch.warehouse().begin();
            try {
                inside.process(exchange);
                if (!exchange.isFailed()) {
                    batch.commit();
                }
            } finally {
                batch.warehouse().rollback();
            }
        });
    }

    @FunctionalInterface
    private interface Wrapper {
        void process(Exchange exchange, Processor inside) throws Exception;
    }

    private record Around(Wrapper wrapper) implements Policy {
        @Override
        public void beforeWrap(Route route, NamedNode definition) {}

        @Override
        public Processor wrap(Route route, Processor inside) {
            return exchange -> wrapper.process(exchange, inside);
        }
    }
}

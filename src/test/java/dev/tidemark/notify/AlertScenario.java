package dev.tidemark.notify;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.Scenario;
import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;

/** A warehouse with a load that works, two that fail, and a job that runs all three. */
abstract class AlertScenario extends Scenario {
    void notifying(String... entries) {
        source.execute("create table if not exists item as select 1 as id");
        configure("""
                loads:
                  items: {kind: mirror, source: erp, table: public.item, target: dw.item}
                  lost: {kind: mirror, source: erp, table: public.lost, target: dw.lost}
                  gone: {kind: mirror, source: erp, table: public.gone, target: dw.gone}
                jobs:
                  nightly: {steps: [{parallel: [items, lost, gone]}]}
                notify: [%s]
                """.formatted(String.join(", ", entries)));
    }

    /** Logs an event as any batch would, in the session's transaction. */
    static void log(Db session, String message) {
        session.execute(
                "insert into tidemark.event (name, level, load, message) values ('check.failed', 'error', 'items', $m$"
                        + message + "$m$)");
    }

    /** Waits with the daemon's clock running fast, so that no postponement has to pass in earnest. */
    void asTimeFlies(ThrowingRunnable assertion) {
        eventually(() -> {
            clock.advance(Duration.ofSeconds(20));
            assertion.run();
        });
    }

    long waiting() {
        return warehouse.count("tidemark.alert");
    }
}

package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Findings;
import dev.tidemark.transfer.Target;
import java.util.List;

/** What {@code check} looks for in a net-change load. */
record Check(NetChangeRun attempt, Findings findings) {
    void check() {
        for (ExportRun export : attempt.exports) {
            asFinding(() -> {
                Target target = attempt.run.inspect(export.design());
                if (target.exists() && !target.isEmpty()) {
                    wantIndex(attempt.run.warehouse(), export.name(), export.parentKey(), "the warehouse");
                }
            });
        }
        for (Watch watch : attempt.capture.watches()) {
            if (watch.keyed()) {
                wantIndex(
                        attempt.source,
                        watch.table(),
                        watch.columns(),
                        attempt.run.sourceDatabase().name());
            } else {
                findings.advice(
                        watch.table() + " holds no parent key, so each change to it makes the next run a refresh."
                                + " If its changes may wait, list it under 'uncaptured'.");
            }
        }
        asFinding(this::checkCapture);
    }

    private void asFinding(Runnable look) {
        try {
            look.run();
        } catch (Failure failure) {
            findings.fault(String.valueOf(failure.getMessage()));
        }
    }

    private void wantIndex(Session session, TableName table, List<String> columns, String where) {
        if (!Catalog.isIndexedBy(session, table, columns)) {
            findings.advice("every batch reads all of %s. In %s, run: create index on %1$s (%s)"
                    .formatted(table, where, Quote.names(columns)));
        }
    }

    private void checkCapture() {
        Continuity found = Continuity.of(attempt);
        if (found.restart().isEmpty()) {
            found.gap()
                    .ifPresent(
                            gap -> findings.fault(String.valueOf(found.stop(gap).getMessage())));
        }
        CaptureNames names = attempt.capture.names();
        String install = "Type: tidemark capture install " + attempt.load.name();
        if (!attempt.source.test(
                "select has_table_privilege(?, 'delete') and has_table_privilege(?, 'update')",
                names.queue(),
                names.position())) {
            findings.fault("its role may not clear the queue. Grant it DELETE on %s and UPDATE on %s."
                    .formatted(names.queue(), names.position()));
        }
        List<String> bare = found.captureState().withoutTruncateTrigger();
        if (!bare.isEmpty()) {
            findings.advice(String.join(", ", bare) + " has no trigger for TRUNCATE, so a VACUUM FULL there would also"
                    + " call for a refresh. " + install);
        }
        if (new Installation(attempt).hasLeftovers()) {
            findings.advice("the source still has triggers for exports that are gone. " + install);
        }
    }
}

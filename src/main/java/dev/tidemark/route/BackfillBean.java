package dev.tidemark.route;

import dev.tidemark.job.Attempt;
import dev.tidemark.job.Batch;
import dev.tidemark.load.netchange.Backfill;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Exchange;

/** The bean {@code backfills} of {@code routes/move-batch.yaml}. */
public final class BackfillBean {
    public void nameLoad(Attempt attempt, Exchange exchange) {
        exchange.getMessage().setHeader("load", attempt.load().load().name());
    }

    public List<Batch> moves(Attempt attempt, List<Map<String, Integer>> due) {
        var backfill = new Backfill(attempt.load());
        return due.stream()
                .map(row -> attempt.batchOf(backfill.move(List.of(Objects.requireNonNull(row.get("number"))))))
                .toList();
    }
}

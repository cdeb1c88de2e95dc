package dev.tidemark.load.snapshot;

import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.Views;
import java.util.ArrayList;
import java.util.List;

/**
 * The views {@code <target>_latest} and {@code <target>_postings}. Both ask the ledger, which alone knows of an empty
 * posting, and join it on the date, so that a report on one date reads only that date's rows.
 */
record PostingViews(PostingTable table) {
    static final String LATEST = "_latest";
    static final String ALL = "_postings";
    static final String IS_LATEST = "tm_is_latest";

    void define(Target target) {
        List<String> names = Column.names(table.stored());
        // Beside the tags rather than last, since a view can gain columns only at its end.
        List<String> flagged = new ArrayList<>(names.stream().map(Quote::name).toList());
        flagged.add(
                table.load().tagNames().all().stream().mapToInt(names::indexOf).max().orElseThrow() + 1,
                "coalesce(tm$latest, false) as " + IS_LATEST);
        String ledger = "(select snapshot_date as tm$date, row_run_id as tm$run_id, row_posted_at as tm$posted_at,"
                + " is_latest as tm$latest from tidemark.postings where target = "
                + Quote.literal(table.name().toString()) + ") tm$posting";
        String match = match();
        var views = new Views(target);
        views.define(
                table.name().withSuffix(LATEST),
                "select %s from %s where exists (select from %s where tm$latest and %s)"
                        .formatted(Quote.names(names), target.sql(), ledger, match));
        views.define(
                table.name().withSuffix(ALL),
                "select %s from %s left join %s on %s".formatted(String.join(", ", flagged), target.sql(), ledger, match));
    }

    private String match() {
        TagColumns tags = table.tags();
        String runId = tags.runId().sql();
        String byRunId = runId + " = tm$run_id";
        return tags.date().sql() + " = tm$date and "
                + (table.load().postings(table.run()).anyUntagged()
                        ? "(%s or %s is null and tm$run_id is null and %s is not distinct from tm$posted_at)"
                                .formatted(byRunId, runId, tags.rowPostedAt())
                        : byRunId);
    }
}

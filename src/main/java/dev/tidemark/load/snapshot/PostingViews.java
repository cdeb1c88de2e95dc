package dev.tidemark.load.snapshot;

import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.Views;
import java.util.ArrayList;
import java.util.List;

/** The views {@code <target>_latest} and {@code <target>_postings}. Both ask the ledger, which alone knows of an empty posting. */
record PostingViews(PostingTable table) {
    static final String LATEST = "_latest";
    static final String ALL = "_postings";
    static final String IS_LATEST = "tm_is_latest";

    /**
     * Inside a CASE, each list is hashed once and never becomes a join. So a view plans as its table does: through the
     * index for one date or for the last, and with no nested loop when the statistics do not know tonight's date.
     */
    private static final String LATEST_TEST = """
            case when %2$s is not null
                then (%1$s, %2$s::bigint) in (select snapshot_date, row_run_id %4$s and row_run_id is not null)
                else (%1$s, coalesce(%3$s, '-infinity'))
                    in (select snapshot_date, coalesce(row_posted_at, '-infinity') %4$s and row_run_id is null)
            end""";

    void define(Target target) {
        TagColumns tags = table.tags();
        String isLatest = LATEST_TEST.formatted(
                tags.date().sql(),
                tags.runId().sql(),
                tags.rowPostedAt(),
                "from tidemark.postings where is_latest and target = "
                        + Quote.literal(table.name().toString()));
        List<String> names = Column.names(table.stored());
        // Beside the tags rather than last, since a view can gain columns only at its end.
        List<String> flagged = new ArrayList<>(names.stream().map(Quote::name).toList());
        flagged.add(
                table.load().tagNames().all().stream()
                                .mapToInt(names::indexOf)
                                .max()
                                .orElseThrow()
                        + 1,
                isLatest + " as " + IS_LATEST);
        var views = new Views(target);
        views.define(
                table.name().withSuffix(LATEST),
                "select " + Quote.names(names) + " from " + target.sql() + " where " + isLatest);
        views.define(table.name().withSuffix(ALL), "select " + String.join(", ", flagged) + " from " + target.sql());
    }
}

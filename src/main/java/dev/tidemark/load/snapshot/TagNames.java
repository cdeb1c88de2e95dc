package dev.tidemark.load.snapshot;

import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import java.util.List;
import java.util.Set;

/** What a target calls the three columns that tag a posting's rows. */
record TagNames(String date, String postedAt, String runId) {
    static final TagNames STANDARD = new TagNames("tm_snapshot_date", "tm_posted_at", "tm_run_id");

    private static final Key<String> DATE = new Key<>(STANDARD.date, Shape.TEXT, "The column with the snapshot date.");
    private static final Key<String> POSTED_AT =
            new Key<>(STANDARD.postedAt, Shape.TEXT, "The column with the time posted.");
    private static final Key<String> RUN_ID = new Key<>(STANDARD.runId, Shape.TEXT, "The column with the run ID.");

    static final Key<Section> KEY = new Key<>(
            "tm_columns",
            Shape.section(List.of(DATE, POSTED_AT, RUN_ID)),
            "Which of an existing table's own columns play Tidemark's parts.");

    static TagNames read(Section load) {
        TagNames names = load.find(KEY)
                .map(given -> new TagNames(
                        given.get(DATE, STANDARD.date),
                        given.get(POSTED_AT, STANDARD.postedAt),
                        given.get(RUN_ID, STANDARD.runId)))
                .orElse(STANDARD);
        if (Set.copyOf(names.all()).size() < names.all().size()) {
            throw load.fault(KEY, "one column cannot play two parts.");
        }
        return names;
    }

    List<String> all() {
        return List.of(date, postedAt, runId);
    }
}

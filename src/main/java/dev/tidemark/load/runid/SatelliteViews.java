package dev.tidemark.load.runid;

import dev.tidemark.database.Quote;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.Views;

/** A satellite's two views. They depend on nothing but its table. */
record SatelliteViews(Layout layout) {
    static final String CURRENT = "_current";
    static final String HISTORY = "_history";

    void define() {
        TableName table = layout.target().name();
        var views = new Views(layout.target());
        views.define(table.withSuffix(CURRENT), current());
        views.define(table.withSuffix(HISTORY), history());
    }

    private String current() {
        return "select t.* from %s t where not exists (select from %1$s later where %s and later.%s > t.%3$s)%s"
                .formatted(
                        layout.target().sql(),
                        Quote.equal("later", "t", layout.key()),
                        layout.runId(),
                        layout.isFull() ? " and t." + layout.deleted() + " is not true" : "");
    }

    /** The span comes first, since a view can gain columns only at its end. */
    private String history() {
        return """
                select t.%1$s as tm_first_run_id, lead(t.%1$s) over (partition by %2$s order by t.%1$s) - 1 as tm_last_run_id, t.*
                from %3$s t""".formatted(
                layout.runId(), Quote.names("t", layout.key()), layout.target().sql());
    }
}

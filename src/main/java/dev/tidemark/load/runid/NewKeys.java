package dev.tidemark.load.runid;

import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import java.util.ArrayList;
import java.util.List;

/** Each key once, as its lowest run ID has it. */
record NewKeys(Layout layout, Staging staging, Feed feed) implements History {
    @Override
    public Wanted after(Change change) {
        Session warehouse = staging.warehouse();
        String target = layout.target().sql();
        String offered = layout.keyed(firstOfEachKey(layout.stagedFirst(staging, change.incoming())));
        layout.refuseNullKeys(offered);
        String replaced = change.replaces() ? change.replaced(layout.runId()) + " and " + feed.ownRows() : "false";
        List<RunId> read = new ArrayList<>(change.incoming());
        if (change.replaces() && rehome(change, offered, replaced)) {
            read.addAll(change.later());
            offered = layout.keyed(firstOfEachKey("select * from " + offered));
        }
        String seenBefore = "select from %s t where %s and (t.%s > s.%3$s) is not true and (%s) is not true"
                .formatted(target, Quote.equal("s", "t", layout.key()), layout.runId(), replaced);
        boolean onlyAdds = !change.replaces()
                && !warehouse.test("select exists (select from %s where %s > %d)"
                        .formatted(target, layout.runId(), change.from()));
        return new Wanted(
                "select * from " + offered + " s where not exists (" + seenBefore + ")",
                onlyAdds ? null : replaced,
                read);
    }

    /** Rows of one run ID that nothing else sets apart are taken in the order of their values, so that it is always the same one. */
    private String firstOfEachKey(String rows) {
        return "select distinct on (%s) * from (%s) s order by %1$s, %s%s"
                .formatted(layout.keyOrder(), rows, layout.runId(), Layout.thenBy(layout.attributes()));
    }

    /** Offers, for the keys that their run ID no longer has, the rows of later run IDs. False if there are no such keys. */
    private boolean rehome(Change change, String offered, String replaced) {
        Session warehouse = staging.warehouse();
        String homeless = layout.keyed(
                "select %s from %s t where %s and not exists (select from %s s where %s and s.%s <= t.%6$s)"
                        .formatted(
                                Quote.names(layout.key()),
                                layout.target().sql(),
                                replaced,
                                offered,
                                Quote.equal("s", "t", layout.key()),
                                layout.runId()));
        if (!warehouse.test("select exists (select from " + homeless + ")")) {
            return false;
        }
        layout.refusePurged(change, change.later());
        if (!change.sweeps()) {
            feed.askOthersAgain(change);
        }
        String seenLater = firstOfEachKey(layout.withKeysIn(homeless, layout.stagedFirst(staging, change.later())));
        layout.joiningInBulk(() -> warehouse.execute("insert into " + offered + " " + seenLater));
        return true;
    }
}

package dev.tidemark.surface.http.page;

import dev.tidemark.job.Overview;
import dev.tidemark.load.netchange.BackfillStatus;
import java.util.ArrayList;
import java.util.List;

/**
 * The progress of a net-change load's backfill.
 *
 * @param loaded the share of its keys that is in the targets
 * @param moved the share that is there or in the queue
 */
record BackfillBar(String name, String link, long percent, String loaded, String moved, String summary) {
    /** A load is incomplete while this holds, but becomes whole by itself. */
    static boolean isUnderWay(Overview.LoadView load) {
        return !of(List.of(load), false).isEmpty();
    }

    /** One for each of these loads whose backfill is under way, or if wanted, has ended. */
    static List<BackfillBar> of(List<Overview.LoadView> loads, boolean alsoEnded) {
        List<BackfillBar> backfills = new ArrayList<>();
        for (Overview.LoadView load : loads) {
            if (load.figures().get("backfill") instanceof BackfillStatus status && (alsoEnded || status.underWay())) {
                double keys = (double) status.keys();
                backfills.add(new BackfillBar(
                        load.name(),
                        Display.loadLink(load.name()),
                        status.keys() == 0 ? 100 : 100 * status.keysLoaded() / status.keys(),
                        Display.percent((double) status.keysLoaded(), keys),
                        Display.percent((double) (status.keysLoaded() + status.keysWaiting()), keys),
                        status.toString()));
            }
        }
        return backfills;
    }
}

package dev.tidemark.load.window;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Times;
import dev.tidemark.config.Value;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import dev.tidemark.load.Load;
import dev.tidemark.load.Tunable;
import dev.tidemark.transfer.Selection;
import java.time.Duration;
import java.util.List;

/** Reads {@code kind: window}. */
public final class WindowKind implements Kind {
    private static final Key<String> TIME = new Key<>(
            "time", Shape.TEXT, "The column or expression to read by: a `timestamptz`, `timestamp` or `date`.");
    private static final Key<Write> WRITE = new Key<>(
            "write",
            Shape.choice(Write.class),
            "What a scheduled run may write. Default: `upsert`, when there is a key.");
    private static final Key<Value> START =
            new Key<>("start", Shape.located(Shape.TEXT), "Where the first run begins. Default: at the oldest row.");
    private static final Key<Duration> LOOKBACK =
            Tunable.LOOKBACK.key("How far before the mark each run begins to read. Default: not at all.");
    private static final Key<Integer> BATCH_SIZE = Tunable.BATCH_SIZE.key(
            "Rows to a batch of the first load. Default: a million, or a twentieth of the rows if that is more.");
    private static final Key<Boolean> AUDIT = new Key<>(
            "audit",
            Shape.FLAG,
            "Whether runs look, at most hourly, for rows that changed below the mark. Default: true.");

    @Override
    public String name() {
        return "window";
    }

    @Override
    public String again(String load) {
        return "reload " + load + " --from TIME";
    }

    @Override
    public List<Key<?>> keys() {
        return Selection.keysAnd(
                Definition.SOURCE, Definition.TARGET, TIME, Definition.KEY, WRITE, START, LOOKBACK, BATCH_SIZE, AUDIT);
    }

    @Override
    public Load read(Definition definition, Section section, Config config) {
        var settings = new WindowSettings(
                Selection.read(section, config.properties().keySet()),
                section.require(Definition.TARGET),
                section.require(TIME),
                section.find(Definition.KEY),
                section.find(WRITE),
                section.find(START).map(start -> start.parse(text -> Times.instant(text, config.zone()))),
                section.find(LOOKBACK),
                section.find(BATCH_SIZE),
                section.get(AUDIT, true));
        boolean keyless = settings.key().map(List::isEmpty).orElse(section.has(Selection.QUERY));
        if (keyless && settings.write().orElse(Write.UPSERT) == Write.UPSERT) {
            throw section.fault(WRITE, WindowSettings.NEEDS_KEY);
        }
        return new WindowLoad(definition, settings);
    }
}

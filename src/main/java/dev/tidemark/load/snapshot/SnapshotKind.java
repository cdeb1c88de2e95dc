package dev.tidemark.load.snapshot;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import dev.tidemark.load.Load;
import dev.tidemark.transfer.Selection;
import java.util.List;
import java.util.stream.Stream;

/** Reads {@code kind: snapshot}. */
public final class SnapshotKind implements Kind {
    /** Which day a posting is dated. */
    enum Dating {
        RUN,
        CAPTURE
    }

    private static final Key<Dating> DATE = new Key<>(
            "date",
            Shape.choice(Dating.class),
            "The day that a posting is dated: that on which the `run` began (default), or that of its `capture`.");

    @Override
    public String name() {
        return "snapshot";
    }

    @Override
    public List<Key<?>> keys() {
        return Stream.concat(
                        Selection.KEYS.stream(),
                        Stream.of(
                                Definition.SOURCE,
                                Definition.TARGET,
                                DATE,
                                DueDays.KEY,
                                BackupPolicy.KEY,
                                TagNames.KEY))
                .toList();
    }

    @Override
    public Load read(Definition definition, Section section, Config config) {
        TableName target = section.require(Definition.TARGET);
        // The longest of its views must have a name too.
        section.value(Definition.TARGET).ifPresent(typed -> typed.parse(text -> target.withSuffix(PostingViews.ALL)));
        return new SnapshotLoad(
                definition,
                Selection.read(section, config.properties().keySet()),
                target,
                TagNames.read(section),
                section.get(DATE, Dating.RUN),
                DueDays.read(section),
                section.find(BackupPolicy.KEY).map(backup -> BackupPolicy.read(backup, config)));
    }
}

package dev.tidemark.config;

import dev.tidemark.Misuse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Follows a YAML parser's events, and refuses a document that would cost too much to build, or be misread. */
final class Limits {
    private static final int DEEPEST = 30;
    private static final int MOST_VALUES = 200_000;

    /** A long text counts as several values, since each use of it is read again. */
    private static final int CHARACTERS_A_VALUE = 64;

    private record Open(Optional<Anchor> anchor, long valuesBefore) {}

    private final Deque<Open> open = new ArrayDeque<>();
    private final Map<Anchor, Long> sizes = new HashMap<>();
    private long values;

    void see(Event event) {
        if (event instanceof CollectionStartEvent start) {
            refuseTag(start.getTag());
            start.getAnchor().ifPresent(sizes::remove);
            open.push(new Open(start.getAnchor(), values++));
        } else if (event instanceof CollectionEndEvent) {
            Open ended = open.pop();
            ended.anchor.ifPresent(anchor -> sizes.merge(anchor, values - ended.valuesBefore, Math::max));
        } else if (event instanceof ScalarEvent scalar) {
            refuseTag(scalar.getTag());
            long size = 1L + scalar.getValue().length() / CHARACTERS_A_VALUE;
            scalar.getAnchor().ifPresent(anchor -> sizes.put(anchor, size));
            values += size;
        } else if (event instanceof AliasEvent alias) {
            values += Optional.ofNullable(sizes.get(alias.getAlias()))
                    .orElseThrow(() -> new Misuse("this alias names no anchor that ends before it."
                            + " Put quotes around text that begins with *."));
        }
        if (open.size() > DEEPEST) {
            throw new Misuse("this is nested deeper than the limit of " + DEEPEST + " levels.");
        }
        if (values > MOST_VALUES) {
            throw new Misuse("with its aliases written out, the file passes the limit of 200,000 values here.");
        }
    }

    /** YAML would drop the first word of {@code where: ! deleted}. */
    private static void refuseTag(Optional<String> tag) {
        if (tag.isPresent() && !tag.get().equals(Tag.STR.getValue())) {
            throw new Misuse("YAML tags are not supported. Put quotes around text that begins with !.");
        }
    }
}

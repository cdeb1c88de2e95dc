package dev.tidemark.daemon;

import dev.tidemark.Misuse;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Times;
import dev.tidemark.config.Value;
import dev.tidemark.config.YamlFile;
import dev.tidemark.control.RunQueue.Order;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code <job or load>.run}: empty for a run, or {@code from:} and {@code before:} for a reload. */
final class TriggerFile {
    /** Notepad adds {@code .txt} unasked, and Windows then hides it. */
    private static final Pattern NAME = Pattern.compile("(?is)(.+)\\.run(\\.txt)?");

    private static final Key<String> FROM = new Key<>("from", Shape.TEXT, "A reload needs it, as in from: 2024-09-01");
    private static final Key<String> BEFORE = new Key<>("before", Shape.TEXT, "The first moment after the window.");

    private TriggerFile() {}

    /** The job or load that a file of this name asks for, if it is a trigger file. */
    static Optional<String> subject(String fileName) {
        Matcher parts = NAME.matcher(fileName);
        return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
    }

    /** Whoever may drop a file reads its result too, so it reaches neither the environment nor, by a link, other files. */
    static Order read(Path file, String subject, ZoneId zone) {
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new Misuse(file + ": a trigger must be a plain file, not a link.");
        }
        Optional<Value> content = new YamlFile(file, Map.of()).read();
        if (content.isEmpty() || content.get().isBlank()) {
            return Order.run(subject);
        }
        Section section = content.get().section(List.of(FROM, BEFORE));
        section.require(FROM);
        // Not left out, as elsewhere: a script whose variable was empty would reload, and delete, without an end.
        if (!section.has(BEFORE) && content.get().entries().containsKey(BEFORE.name())) {
            throw section.fault(BEFORE, "'before' has no time. For a reload with no end, leave the line out.");
        }
        return new Order(subject, time(section, FROM, zone), time(section, BEFORE, zone));
    }

    private static Optional<Instant> time(Section section, Key<String> key, ZoneId zone) {
        return section.value(key).map(value -> value.parse(text -> Times.instant(text, zone)));
    }
}

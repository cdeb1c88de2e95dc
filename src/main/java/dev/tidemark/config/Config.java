package dev.tidemark.config;

import dev.tidemark.Words;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The top level of the configuration file. The layers above read the parts that are theirs from {@link #top}. */
public record Config(Path file, Path home, ZoneId zone, Map<String, String> properties, Section top) {
    public static final Key<String> HOME =
            new Key<>("home", Shape.TEXT, "The folder that other paths start from. Default: the file's own.");
    public static final Key<ZoneId> ZONE = new Key<>(
            "zone",
            Shape.ZONE,
            "The zone of schedules, snapshot dates and times typed without an offset. Default: UTC.");
    public static final Key<Map<String, String>> PROPERTIES = new Key<>(
            "properties", Shape.mapOf(Shape.TEXT), "Named values. `:#name` in any SQL acts as a quoted literal.");

    /** Where commands look for the file, below the current folder. */
    public static final Path DEFAULT_FILE = Path.of("config", "tidemark.yaml");

    public static final ZoneId UTC = ZoneId.ofOffset("UTC", ZoneOffset.UTC);

    private static final String NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,62}";

    /** Reads the file, whose top level may hold the given keys. Faults that it can read past are collected. */
    public static Config read(YamlFile yaml, List<Key<?>> keys, ConfigFault.Collector faults) {
        Section top = yaml.read()
                .orElseThrow(() -> yaml.fault(Optional.empty(), "the file is empty. It needs at least 'warehouse'."))
                .section(keys, faults);
        Path file = yaml.path().toAbsolutePath().normalize();
        Path folder = file.resolveSibling("");
        top.value(PROPERTIES)
                .ifPresent(all -> all.entries().forEach((name, entry) -> {
                    if (!name.matches("[A-Za-z_]\\w*")) {
                        throw entry.key()
                                .fault("a property's name has only letters, digits and _, and begins with no digit.");
                    }
                }));
        return new Config(
                file,
                top.value(HOME).map(home -> resolve(folder, home)).orElse(folder),
                faults.read(() -> top.get(ZONE, UTC)).orElse(UTC),
                top.get(PROPERTIES, Map.of()),
                top);
    }

    /** A path in the file, which starts from {@code home}. */
    public Path path(Value value) {
        return resolve(home, value);
    }

    private static Path resolve(Path base, Value value) {
        try {
            return base.resolve(value.text()).normalize();
        } catch (InvalidPathException e) {
            throw value.fault("this is not a path: " + e.getReason());
        }
    }

    /** The members of {@code loads}, {@code jobs} or {@code sources}. Their names end up in file names and commands. */
    public Map<String, Value.Entry> named(Key<?> key) {
        Map<String, Value.Entry> entries = top.value(key).map(Value::entries).orElse(Map.of());
        entries.forEach((name, entry) -> {
            if (!name.matches(NAME)) {
                throw entry.key().fault(Words.quoted(name) + " is not a name: use up to 63 letters, digits, _ and -.");
            }
        });
        return entries;
    }
}

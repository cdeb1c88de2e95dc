package dev.tidemark.config;

import dev.tidemark.Misuse;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** One or more faults in a file that a user wrote, each on a line that begins with its place. */
public final class ConfigFault extends Misuse {
    private static final long serialVersionUID = 1L;

    ConfigFault(String located) {
        super(located);
    }

    /** Stops reading a part that rests on another, whose own fault has been collected already. */
    public static ConfigFault consequence() {
        return new ConfigFault("");
    }

    /** Gathers the faults of independent parts, so that one reading reports them all, each once. */
    public static final class Collector {
        private static final int MOST = 50;

        private final Set<String> faults = new LinkedHashSet<>();
        private boolean failed;

        /** Whether the reading went through. Once there are more faults than anyone will read, none is tried. */
        public boolean attempt(Runnable reading) {
            return read(() -> {
                        reading.run();
                        return this;
                    })
                    .isPresent();
        }

        /** What was read, or nothing after a fault. */
        public <T> Optional<T> read(Supplier<T> reading) {
            try {
                return faults.size() < MOST ? Optional.of(reading.get()) : Optional.empty();
            } catch (ConfigFault fault) {
                add(fault);
                return Optional.empty();
            }
        }

        public void add(ConfigFault fault) {
            failed = true;
            String.valueOf(fault.getMessage()).lines().forEach(faults::add);
        }

        public List<String> faults() {
            return faults.stream().limit(MOST).toList();
        }

        public void throwAny() {
            if (failed) {
                throw new ConfigFault(String.join("\n", faults()));
            }
        }
    }
}

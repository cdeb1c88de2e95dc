package dev.tidemark.config;

import dev.tidemark.Misuse;
import java.util.ArrayList;
import java.util.List;

/** One or more faults in a file that a user wrote, each on a line that begins with its place. */
public final class ConfigFault extends Misuse {
    private static final long serialVersionUID = 1L;

    ConfigFault(String located) {
        super(located);
    }

    /** Gathers the faults of independent parts, so that one reading reports them all. */
    public static final class Collector {
        private static final int MOST = 50;
        private final List<String> faults = new ArrayList<>();

        public void attempt(Runnable reading) {
            try {
                reading.run();
            } catch (ConfigFault fault) {
                faults.add(String.valueOf(fault.getMessage()));
            }
        }

        public void throwAny() {
            if (!faults.isEmpty()) {
                throw new ConfigFault(String.join("\n", faults.subList(0, Math.min(faults.size(), MOST))));
            }
        }
    }
}

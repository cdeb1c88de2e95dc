package dev.tidemark.load;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import java.util.List;

/** A kind of load, as the configuration file knows it. */
public interface Kind {
    /** The word after {@code kind:}. */
    String name();

    /** The keys that it takes besides {@link Definition#KEYS}. */
    List<Key<?>> keys();

    /** Reads a load without touching any database. Faults come from {@link Section#fault}. */
    Load read(Definition definition, Section section, Config config);

    /** The words after {@code tidemark} that load its rows again. Most kinds do that a run ID at a time. */
    default String again(String load) {
        return "reload " + load + " --run-id N";
    }
}

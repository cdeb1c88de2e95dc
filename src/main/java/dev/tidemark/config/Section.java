package dev.tidemark.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A mapping whose keys are all known. A key with nothing after it, or {@code null}, counts as left out. */
public final class Section {
    private final Value whole;
    private final List<Key<?>> keys;
    private final boolean allKnown;
    private final Map<String, Value.Entry> entries;

    Section(Value whole, List<Key<?>> keys, ConfigFault.Collector faults) {
        this.whole = whole;
        this.keys = keys;
        this.entries = whole.entries();
        List<String> valid = keys.stream().map(Key::name).toList();
        boolean known = true;
        for (Value.Entry entry : entries.values()) {
            known &= faults.attempt(() -> {
                // A comma parts a password in {url: ...}, and its end then stands as a key.
                if (entry.value().isBlank() && !valid.contains(entry.key().text())) {
                    throw entry.key()
                            .fault("this is not a known key with a value. Put a blank after the colon, and quotes"
                                    + " around text that holds a comma. The keys are " + String.join(", ", valid)
                                    + ".");
                }
                entry.key().among("key", valid);
            });
        }
        this.allKnown = known;
    }

    /**
     * Runs a reader of this section, which stops at its first fault; the faults of the other values are collected too.
     * With an unknown key it is not run, since it would only miss the key that was meant.
     */
    public <T> T read(Supplier<T> reader, ConfigFault.Collector faults) {
        Optional<T> result = allKnown ? faults.read(reader) : Optional.empty();
        if (result.isEmpty()) {
            keys.forEach(key -> faults.attempt(() -> find(key)));
        }
        return result.orElseThrow(ConfigFault::consequence);
    }

    public Optional<Value> value(Key<?> key) {
        return Optional.ofNullable(entries.get(key.name()))
                .map(Value.Entry::value)
                .filter(value -> !value.isBlank());
    }

    public boolean has(Key<?> key) {
        return value(key).isPresent();
    }

    public <T> Optional<T> find(Key<T> key) {
        return value(key).map(key.shape().reader());
    }

    public <T> T get(Key<T> key, T otherwise) {
        return find(key).orElse(otherwise);
    }

    public <T> T require(Key<T> key) {
        return find(key).orElseThrow(() -> whole.fault("'" + key.name() + "' is missing. " + key.help()));
    }

    /** A fault at a key's value, or at the section when the key is left out. */
    public ConfigFault fault(Key<?> key, String message) {
        return value(key).orElse(whole).fault(message);
    }
}

package dev.tidemark.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A mapping whose keys are all known. A key with nothing after it counts as left out. */
public final class Section {
    private final Value whole;
    private final Map<String, Value.Entry> entries;

    Section(Value whole, List<Key<?>> keys) {
        this.whole = whole;
        this.entries = whole.entries();
        List<String> valid = keys.stream().map(Key::name).toList();
        var faults = new ConfigFault.Collector();
        entries.values().forEach(entry -> faults.attempt(() -> entry.key().among("key", valid)));
        faults.throwAny();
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

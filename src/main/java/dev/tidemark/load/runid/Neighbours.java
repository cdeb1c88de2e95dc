package dev.tidemark.load.runid;

import dev.tidemark.config.Config;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.config.Key;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Definition;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What a load needs to know of the file's other loads. Their faults are reported when they are read themselves. */
record Neighbours(Config config, String load) {
    private static final Key<Value> LOADS = new Key<>("loads", Shape.anyOf(), "");

    /** Those with that target, or like this load with none. */
    Set<String> writing(Optional<TableName> target) {
        return matching(keys -> targetOf(keys).equals(target));
    }

    boolean haveSatellite(Optional<TableName> table) {
        return table.isPresent()
                && !matching(keys -> targetOf(keys).equals(table)
                                && keys.containsKey("write")
                                && keys.get("write").value().text().equals(Write.SATELLITE.word()))
                        .isEmpty();
    }

    private static Optional<TableName> targetOf(Map<String, Value.Entry> keys) {
        return Optional.ofNullable(keys.get(Definition.TARGET.name()))
                .map(entry -> TableName.TARGET.reader().apply(entry.value()));
    }

    private Set<String> matching(Predicate<Map<String, Value.Entry>> condition) {
        Set<String> names = new TreeSet<>();
        var unreported = new ConfigFault.Collector();
        config.named(LOADS)
                .forEach((name, entry) -> unreported.attempt(() -> {
                    if (!name.equals(load) && condition.test(entry.value().entries())) {
                        names.add(name);
                    }
                }));
        return names;
    }
}

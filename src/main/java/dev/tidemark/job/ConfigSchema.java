package dev.tidemark.job;

import dev.tidemark.config.Key;
import dev.tidemark.config.Shape;
import dev.tidemark.database.Databases;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON Schema of the configuration file, from the keys that its reader takes. */
public final class ConfigSchema {
    private ConfigSchema() {}

    public static Map<String, Object> of(List<Kind> kinds) {
        var loads = new Key<>(Setup.LOADS.name(), Shape.mapOf(load(kinds)), Setup.LOADS.help());
        List<Key<?>> keys = Setup.KEYS.stream()
                .<Key<?>>map(key -> key.equals(Setup.LOADS) ? loads : key)
                .toList();
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("$schema", "http://json-schema.org/draft-07/schema#");
        schema.put("title", "Tidemark configuration");
        schema.put("required", List.of(Databases.WAREHOUSE.name()));
        schema.putAll(Shape.section(keys).schema().get());
        return schema;
    }

    /** With {@code if}, an editor reports the faults of the kind that was named, not of every kind. */
    private static Shape<?> load(List<Kind> kinds) {
        String word = Definition.KIND.name();
        List<String> names = kinds.stream().map(Kind::name).toList();
        List<?> cases = kinds.stream()
                .map(kind -> Map.of(
                        "if",
                        Map.of("required", List.of(word), "properties", Map.of(word, Map.of("const", kind.name()))),
                        "then",
                        Shape.section(Setup.keysOf(kind)).schema().get()))
                .toList();
        Map<String, Object> schema = Map.of(
                "type",
                "object",
                "required",
                List.of(word),
                "properties",
                Map.of(word, Map.of("enum", names)),
                "allOf",
                cases);
        return new Shape<>(value -> value, () -> schema);
    }
}

package dev.tidemark.config;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a value looks like: how it is read, and its JSON Schema. */
public record Shape<T>(Function<Value, T> reader, Supplier<Map<String, Object>> schema) {
    /** A whole number from 1 up that fits an {@code int}. PostgreSQL reads this pattern too, to check settings. */
    public static final String POSITIVE_PATTERN = "[1-9][0-9]{0,8}";

    public static final Shape<String> TEXT =
            new Shape<>(Value::text, () -> type(List.of("string", "number", "boolean")));
    public static final Shape<Boolean> FLAG =
            new Shape<>(value -> value.parse(Shape::flag), () -> orPlaceholder(type("boolean")));
    public static final Shape<Integer> POSITIVE = between(1, 999_999_999);
    public static final Shape<Duration> DURATION = new Shape<>(
            value -> value.parse(Times::duration),
            () -> orPlaceholder(Map.of("type", "string", "pattern", "^" + Times.DURATION_PATTERN + "$")));
    public static final Shape<ZoneId> ZONE = parsed(Times::zone);

    /** SQL that a user wrote. It is kept with its place, since properties are checked against it later. */
    public static final Shape<Value> SQL = located(TEXT);

    /** Column names, exactly as the database has them. */
    public static final Shape<List<String>> NAMES =
            new Shape<>(Shape::names, listOf(TEXT).schema());

    /** Text that a parser reads, throwing a {@link Misuse} for what it cannot. */
    public static <T> Shape<T> parsed(Function<String, T> parser) {
        return new Shape<>(value -> value.parse(parser), () -> type("string"));
    }

    /** A value of that shape, left unread for a reader that needs more than the value itself. */
    public static Shape<Value> located(Shape<?> shape) {
        return new Shape<>(value -> value, shape.schema());
    }

    /** One constant of an enum, spelled in lower case with hyphens. */
    public static <E extends Enum<E>> Shape<E> choice(Class<E> type) {
        List<E> constants = List.of(type.getEnumConstants());
        List<String> words = constants.stream().map(Shape::word).toList();
        return new Shape<>(
                value -> constants.get(words.indexOf(value.among("value", words))), () -> Map.of("enum", words));
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A list; one item may stand without the brackets. */
    public static <T> Shape<List<T>> listOf(Shape<T> item) {
        return new Shape<>(
                value -> value.items().stream().map(item.reader()).toList(),
                () -> Map.of(
                        "anyOf",
                        List.of(
                                item.schema().get(),
                                Map.of("type", "array", "items", item.schema().get()))));
    }

    /** A mapping from names that the user chooses, in the file's order. */
    public static <T> Shape<Map<String, T>> mapOf(Shape<T> member) {
        return new Shape<>(
                value -> {
                    Map<String, T> members = new LinkedHashMap<>();
                    value.entries()
                            .forEach((name, entry) ->
                                    members.put(name, member.reader().apply(entry.value())));
                    return Collections.unmodifiableMap(members);
                },
                () -> Map.of(
                        "type",
                        "object",
                        "additionalProperties",
                        member.schema().get()));
    }

    /** A mapping with these keys and no others. */
    public static Shape<Section> section(List<Key<?>> keys) {
        return new Shape<>(value -> value.section(keys), () -> {
            Map<String, Object> properties = new LinkedHashMap<>();
            for (Key<?> key : keys) {
                Map<String, Object> property =
                        new LinkedHashMap<>(key.shape().schema().get());
                property.put("description", key.help());
                properties.put(key.name(), property);
            }
            return Map.of("type", "object", "properties", properties, "additionalProperties", false);
        });
    }

    /** A value of any of these shapes, left unread. */
    public static Shape<Value> anyOf(Shape<?>... shapes) {
        return new Shape<>(
                value -> value,
                () -> Map.of(
                        "anyOf",
                        Arrays.stream(shapes).map(shape -> shape.schema().get()).toList()));
    }

    /** A whole number from {@code least} to {@code most}. */
    public static Shape<Integer> between(int least, int most) {
        return new Shape<>(
                value -> {
                    String text = value.text();
                    if (!text.matches("-?[0-9]{1,9}")
                            || Integer.parseInt(text) < least
                            || Integer.parseInt(text) > most) {
                        throw value.fault(
                                Words.quoted(text) + " is not a whole number from " + least + " to " + most + ".");
                    }
                    return Integer.valueOf(text);
                },
                () -> orPlaceholder(Map.of("type", "integer", "minimum", least, "maximum", most)));
    }

    private static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new Misuse(Words.quoted(text) + " is neither true nor false.");
        };
    }

    private static List<String> names(Value value) {
        List<String> names = value.items().stream().map(Value::text).toList();
        if (names.stream().distinct().count() < names.size()) {
            throw value.fault("a name is given twice in this list.");
        }
        return names;
    }

    private static Map<String, Object> orPlaceholder(Map<String, Object> schema) {
        return Map.of("anyOf", List.of(schema, Map.of("type", "string", "pattern", Placeholders.ENV.pattern())));
    }

    private static Map<String, Object> type(Object type) {
        return Map.of("type", type);
    }
}

package dev.tidemark.load;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.config.Key;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Times;
import java.time.Duration;
import java.util.function.Function;

/**
 * A key of a load that a setting can override without a restart.
 *
 * @param pattern the valid values, in a form that both Java and PostgreSQL read
 */
public record Tunable<T>(String name, String pattern, String example, Function<String, T> parser) {
    public static final Tunable<Integer> BATCH_SIZE = whole("batch_size", Shape.POSITIVE_PATTERN, "20000");
    public static final Tunable<Integer> KEEP_DAYS = whole("keep_days", "[1-9][0-9]{0,4}", "60");
    public static final Tunable<Integer> RUN_IDS_PER_TRANSACTION =
            whole("run_ids_per_transaction", "-1|" + Shape.POSITIVE_PATTERN, "100");
    public static final Tunable<Duration> LOOKBACK =
            new Tunable<>("lookback", Times.DURATION_PATTERN, "15m", Times::duration);

    private static Tunable<Integer> whole(String name, String pattern, String example) {
        return new Tunable<>(name, pattern, example, Integer::valueOf);
    }

    public T parse(String text) {
        if (!text.matches(pattern)) {
            throw new Misuse(Words.quoted(text) + " is not a value for " + name + ". Write it like " + example + ".");
        }
        return parser.apply(text);
    }

    /** The key that gives it in the file. */
    public Key<T> key(String help) {
        Shape<?> like = example.matches("\\d+") ? Shape.POSITIVE : Shape.DURATION;
        Shape<?> shape = "-1".matches(pattern) ? Shape.anyOf(like, Shape.between(-1, -1)) : like;
        return new Key<>(name, new Shape<>(value -> value.parse(this::parse), shape.schema()), help);
    }
}

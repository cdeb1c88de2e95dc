package dev.tidemark.benchmark;

import java.math.BigDecimal;

/** What Tidemark's figure should be beside its baseline's. Less is better for both. */
public record Goal(Sense sense, double factor) {
    public static final Goal NONE = new Goal(Sense.NONE, 1);

    public enum Sense {
        BETTER,
        WITHIN,
        NONE
    }

    /** The baseline takes at least {@code factor} times as much. */
    public static Goal faster(double factor) {
        return new Goal(Sense.BETTER, factor);
    }

    /** Tidemark takes at most {@code factor} times as much. */
    public static Goal within(double factor) {
        return new Goal(Sense.WITHIN, factor);
    }

    /** The least that baseline divided by Tidemark may be. */
    double advantage() {
        return sense == Sense.WITHIN ? 1 / factor : factor;
    }

    String describe(String better) {
        String times = BigDecimal.valueOf(factor).stripTrailingZeros().toPlainString() + "x";
        return switch (sense) {
            case BETTER -> times + " " + better;
            case WITHIN -> "at most " + times;
            case NONE -> "";
        };
    }
}

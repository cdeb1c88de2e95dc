package dev.tidemark.testing;

import java.util.Random;

/** Makes awkward text for seeded property tests. */
public record Fuzz(Random random) {
    public Fuzz(long seed) {
        this(new Random(seed));
    }

    public String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** One to {@code most} of the pieces, joined. */
    public String join(int most, String... pieces) {
        var text = new StringBuilder();
        for (int left = random.nextInt(most); left >= 0; left--) {
            text.append(pick(pieces));
        }
        return text.toString();
    }

    /** The text after a few slips: a short stretch dropped, or replaced by one of the pieces. */
    public String mutate(String text, String... pieces) {
        var changed = new StringBuilder(text);
        for (int left = random.nextInt(3); left >= 0; left--) {
            int at = random.nextInt(changed.length() + 1);
            changed.replace(at, at + random.nextInt(3), random.nextInt(4) == 0 ? "" : pick(pieces));
        }
        return changed.toString();
    }
}

package dev.tidemark.surface.http.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.control.Counts;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChartTest {
    private static final Instant NOW = Instant.parse("2024-09-08T02:00:00Z");

    private final Random random = new Random(7);

    @Test
    void everyRunIsVisibleAndInsideTheDrawingWhateverItWrote() {
        var display = new Display(NOW, ZoneOffset.UTC);
        for (int round = 0; round < 200; round++) {
            int runs = 1 + random.nextInt(20);
            var steps = Stream.generate(this::step).limit(runs).toList();
            List<Chart.Bar> bars = Chart.of(steps, 20, display).bars();
            assertThat(bars).hasSize(runs);
            for (Chart.Bar bar : bars) {
                assertThat(share(bar.x()) + share(bar.width())).isBetween(0.0, 100.0);
                double height = 0;
                for (Chart.Part part : bar.parts()) {
                    height += share(part.height());
                    assertThat(share(part.y()) + height).isBetween(99.9, 100.1);
                }
                assertThat(height).isBetween(1.9, 100.1);
            }
        }
    }

    private RunHistory.Step step() {
        var rows = new Counts(0, count(), count(), count());
        return new RunHistory.Step(1, "items", "items", "succeeded", NOW, NOW, 1, rows, null);
    }

    private long count() {
        return random.nextBoolean() ? 0 : random.nextLong(1L << random.nextInt(40));
    }

    private static double share(String percent) {
        return Double.parseDouble(percent.replace("%", ""));
    }
}

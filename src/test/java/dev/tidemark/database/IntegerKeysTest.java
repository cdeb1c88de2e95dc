package dev.tidemark.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Scenario;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IntegerKeysTest extends Scenario {
    private static final Column KEY = Column.of("k", "bigint");

    @Test
    void theConditionHoldsForTheKeysAndNoOthers() {
        warehouse.execute("""
                create table numbers as select (base + n)::bigint as k from generate_series(0, 2000) n,
                    unnest('{-9223372036854775808, -1000, 9223372036854773807}'::bigint[]) base
                union all select null
                """);
        long[] bases = {Long.MIN_VALUE, -1000, Long.MAX_VALUE - 2000};
        var random = new Random(1);
        for (int round = 0; round < 60; round++) {
            var keys = new TreeSet<Long>();
            for (int stretch = random.nextInt(5); stretch > 0; stretch--) {
                long base = bases[random.nextInt(3)];
                int from = random.nextBoolean() ? 0 : random.nextInt(2000);
                int to = random.nextBoolean() ? 2000 : from + random.nextInt(2001 - from);
                double density = random.nextBoolean() ? 1 : random.nextDouble();
                LongStream.rangeClosed(base + from, base + to)
                        .filter(key -> random.nextDouble() < density)
                        .forEach(keys::add);
            }

            String condition = IntegerKeys.among(KEY, keys.stream().mapToLong(Long::longValue));

            assertThat(warehouse.rows("select k from numbers where " + condition + " order by k"))
                    .isEqualTo(keys.stream().map(String::valueOf).toList());
        }
    }

    @Test
    void aDenseStretchIsARangeLessItsGaps() {
        LongStream keys =
                LongStream.concat(LongStream.rangeClosed(1, 500).filter(key -> key != 7), LongStream.of(9000));

        assertThat(IntegerKeys.among(KEY, keys))
                .isEqualTo(
                        "(\"k\" between 1 and 500 and (\"k\" = any('{7}'::bigint[])) is false or \"k\" = any('{9000}'::bigint[]))");
    }
}

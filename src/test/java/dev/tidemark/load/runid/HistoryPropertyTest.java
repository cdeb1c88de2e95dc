package dev.tidemark.load.runid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * For any deliveries, order of arrival, batch sizes, skips and resets, every target equals the model's. The append
 * feeds the other loads, so each event reaches them as it does in a real chain; {@code direct} reads staging itself.
 */
class HistoryPropertyTest extends StagingScenario {
    private static final List<String> LOADS = List.of("t", "direct", "delta", "unindexed", "whole", "hub", "keys");
    private static final List<String> VALUES = List.of("A", "A", "B", "null");
    private static final int KEYS = 9;
    private static final int RUN_IDS = 14;
    private static final int ROUNDS = 7;

    private final HistoryModel model = new HistoryModel();
    private final List<String> story = new ArrayList<>();
    private Random random;

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("tidemark.seeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void historyDependsOnlyOnWhatWasStaged(int seed) {
        random = new Random(seed * 7919L);
        warehouse.execute("create table unindexed (id int, v text)");
        configure("""
                loads:
                  t: {kind: run-id, table: stage, target: t, write: append}
                  direct: {kind: run-id, table: stage, target: direct, %1$s}
                  delta: {kind: run-id, table: t, target: delta, %1$s}
                  unindexed: {kind: run-id, table: t, target: unindexed, %1$s}
                  whole: {kind: run-id, table: t, target: whole, %2$s}
                  hub: {kind: run-id, table: t, target: hub, %3$s}
                  keys: {kind: run-id, table: hub, target: keys, write: append}
                jobs:
                  all: {steps: %4$s}
                """.formatted(SATELLITE, FULL, HUB, LOADS));
        command("run", "all");
        for (int round = 0; round < ROUNDS; round++) {
            for (int events = 1 + random.nextInt(5); events > 0; events--) {
                happen();
            }
            for (String load : LOADS) {
                int size = List.of(1, 2, 3, 100).get(random.nextInt(4));
                warehouse.execute(
                        "select tidemark.set_setting('%s.run_ids_per_transaction', '%d')".formatted(load, size));
            }
            command("run", "all");
            expect("t", model.append());
            expect("direct", model.satellite(false));
            expect("delta", model.satellite(false));
            expect("unindexed", model.satellite(false));
            expect("whole", model.satellite(true));
            expect("hub", model.hub());
            expect("keys", model.hub());
        }
        command("verify", "all");
    }

    private void happen() {
        long runId = 1L + random.nextInt(RUN_IDS);
        int dice = random.nextInt(10);
        if (dice == 0) {
            command("reset", LOADS.get(random.nextInt(LOADS.size())));
        } else if (!model.staged.containsKey(runId) || dice < 4) {
            deliver(runId);
        } else if (dice < 7 && model.skipped.add(runId)) {
            atBothHeads("skip", runId);
            expect("t where tm_source_run_id = " + runId, List.of());
        } else {
            if (random.nextBoolean()) {
                model.staged.remove(runId);
                warehouse.execute("delete from stage where tm_run_id = " + runId);
                story.add("empty " + runId);
                deliver(runId);
            }
            model.skipped.remove(runId);
            atBothHeads("reload", runId);
        }
    }

    /** Adds some of the keys that the run ID does not have yet. */
    private void deliver(long runId) {
        Map<Integer, String> rows = model.staged.computeIfAbsent(runId, unused -> new TreeMap<>());
        for (int tries = 1 + random.nextInt(KEYS); tries > 0; tries--) {
            int key = random.nextInt(KEYS);
            String value = VALUES.get(random.nextInt(VALUES.size()));
            if (rows.putIfAbsent(key, value) == null) {
                warehouse.execute(
                        "insert into stage values (%d, %d, nullif('%s', 'null'))".formatted(runId, key, value));
            }
        }
        story.add("stage " + runId + " " + rows);
    }

    private void atBothHeads(String verb, long runId) {
        command(verb, "t", "--run-id", String.valueOf(runId));
        command(verb, "direct", "--run-id", String.valueOf(runId));
    }

    private void command(String... arguments) {
        story.add(String.join(" ", arguments));
        Result result = attempt(arguments);
        assertThat(result.exit())
                .as("%s%n%s%s", story, result.out(), result.err())
                .isZero();
    }

    private void expect(String table, List<String> rows) {
        assertThat(rows("(select * from " + table + ")"))
                .as("%s after %s", table, story)
                .containsExactlyInAnyOrderElementsOf(rows);
    }
}

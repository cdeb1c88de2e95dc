package dev.tidemark.load.window;

import dev.tidemark.testing.Db;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers stamp rows with the time their transaction began, and commit in any order, with runs in between. */
class WindowPropertyTest extends WindowScenario {
    private static final int WRITERS = 4;

    private static final class Writer {
        Db session;
        int beganAt = -1;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void theTargetEndsEqualToTheSource(long seed) {
        var random = new Random(seed);
        invoices("timestamptz", "batch_size: " + (1 + random.nextInt(5)));
        List<Writer> writers = new ArrayList<>();
        for (int i = 0; i < WRITERS; i++) {
            writers.add(new Writer());
            writers.get(i).session = source.session();
        }
        int minute = 0;
        for (int turn = 0; turn < 150; turn++) {
            // Often the clock stands still, so that transactions share a stamp.
            minute += random.nextInt(2);
            int which = random.nextInt(WRITERS);
            Writer writer = writers.get(which);
            int action = random.nextInt(20);
            if (action < 2) {
                run();
            } else if (writer.beganAt < 0) {
                writer.session.execute("begin; select 1");
                writer.beganAt = minute;
            } else if (action < 12) {
                // Each writer has keys of its own, so that none waits for another.
                writer.session.execute("""
                        insert into invoice values (%d, timestamptz '2024-01-01Z' + interval '%d minutes', %d)
                        on conflict (id) do update set at = excluded.at, total = excluded.total
                        """.formatted(random.nextInt(12) * WRITERS + which, writer.beganAt, turn));
            } else {
                writer.session.execute(action == 19 ? "rollback" : "commit");
                writer.beganAt = -1;
            }
        }
        writers.forEach(writer -> writer.session.execute("commit"));

        run();

        assertEqual();
    }
}

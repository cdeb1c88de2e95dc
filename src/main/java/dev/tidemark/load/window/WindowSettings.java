package dev.tidemark.load.window;

import dev.tidemark.database.TableName;
import dev.tidemark.transfer.Selection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A window load as the file gives it. */
record WindowSettings(
        Selection selection,
        TableName target,
        String time,
        Optional<List<String>> key,
        Optional<Write> write,
        Optional<Instant> start,
        Optional<Duration> lookback,
        Optional<Integer> batchSize,
        boolean audit) {

    static final String NEEDS_KEY = "there is no key to upsert by. Give 'key', or 'write: append' for rows that never"
            + " change, or 'write: replace'.";
}

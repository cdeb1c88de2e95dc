package dev.tidemark.load.snapshot.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The three values that every row of a posting shares. */
public record Tags(LocalDate date, Instant postedAt, long runId) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS'+00'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** The end of each row. Made once here, it spares the server from printing the same values a million times. */
    byte[] rowEnd() {
        return ("," + date + "," + TIME.format(postedAt) + "," + runId + "\n").getBytes(US_ASCII);
    }
}

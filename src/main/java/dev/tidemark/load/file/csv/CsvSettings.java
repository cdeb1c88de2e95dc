package dev.tidemark.load.file.csv;

import java.nio.charset.Charset;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How a load's files are written. What is null was left unsaid, and a file that needs it said is refused.
 *
 * @param zone the zone of times that have no offset
 */
public record CsvSettings(
        Charset encoding,
        @Nullable Character separator,
        @Nullable Integer headerLine,
        @Nullable Character decimal,
        @Nullable DatePattern dateFormat,
        ZoneId zone) {}

package dev.tidemark.load.file;

import dev.tidemark.config.Value;
import dev.tidemark.database.TableName;
import dev.tidemark.load.file.csv.CsvFile;
import dev.tidemark.load.file.csv.CsvSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the configuration says of a file load.
 *
 * @param types with their places in the file, since only the warehouse can tell whether one is a type
 */
record FileSettings(
        TableName target,
        Inbox inbox,
        Duration settle,
        Optional<Pattern> runIdPattern,
        Map<String, Value> types,
        List<String> optionalColumns,
        CsvSettings csvSettings) {
    CsvFile csv(Path path) {
        return new CsvFile(path, csvSettings);
    }

    /** The run ID that {@code run_id_pattern} finds in a file's name. */
    Optional<Long> namedRunId(String name) {
        return runIdPattern
                .map(pattern -> pattern.matcher(name))
                .filter(Matcher::find)
                .map(found -> found.group(1))
                .filter(digits -> digits.matches("\\d{1,18}"))
                .map(Long::valueOf);
    }
}

package dev.tidemark.load.file;

import dev.tidemark.config.Value;
import dev.tidemark.database.TableName;
import dev.tidemark.load.file.csv.CsvFile;
import dev.tidemark.load.file.csv.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        Spelling spelling) {
    CsvFile csv(Path path) {
        return new CsvFile(path, spelling);
    }
}

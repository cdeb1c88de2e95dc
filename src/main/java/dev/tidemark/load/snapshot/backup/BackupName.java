package dev.tidemark.load.snapshot.backup;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a backup's files are called: {@code <load>_<date>_<time posted>} and an ending. */
public record BackupName(String load, LocalDate date, Instant postedAt) {
    static final String MANIFEST = ".manifest.json";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuuMMdd'T'HHmmss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Pattern ENDING = Pattern.compile("\\.(csv|csv\\.gz|manifest\\.json)$");
    private static final Pattern NAME =
            Pattern.compile("(.+)_(\\d{4}-\\d\\d-\\d\\d)_(\\d{8}T\\d{6}\\.\\d{6}Z)" + ENDING.pattern());

    /** The backup that a file belongs to, if the file is named as one. */
    public static Optional<BackupName> of(String fileName) {
        Matcher name = NAME.matcher(fileName);
        if (!name.matches()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new BackupName(
                    name.group(1), LocalDate.parse(name.group(2)), TIME.parse(name.group(3), Instant::from)));
        } catch (DateTimeParseException notADate) {
            return Optional.empty();
        }
    }

    /** The name of the manifest that stands beside a backup's file. */
    static String manifestOf(String fileName) {
        return ENDING.matcher(fileName).replaceFirst("") + MANIFEST;
    }

    public String csv(boolean compressed) {
        return load + "_" + date + "_" + TIME.format(postedAt) + (compressed ? ".csv.gz" : ".csv");
    }

    public String manifest() {
        return manifestOf(csv(false));
    }
}

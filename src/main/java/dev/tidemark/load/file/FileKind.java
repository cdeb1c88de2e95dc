package dev.tidemark.load.file;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import dev.tidemark.load.Load;
import dev.tidemark.load.file.csv.CsvSettings;
import dev.tidemark.load.file.csv.DatePattern;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.PathMatcher;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The keys of {@code kind: file}. */
public final class FileKind implements Kind {
    private static final Key<Value> FOLDER =
            new Key<>("folder", Shape.located(Shape.TEXT), "The folder in which files land.");
    private static final Key<PathMatcher> PATTERN = new Key<>(
            "pattern",
            Shape.parsed(FileKind::glob),
            "The names to take, in any case, also with .gz after them. Default: *.csv.");
    private static final Key<Pattern> RUN_ID_PATTERN = new Key<>(
            "run_id_pattern",
            Shape.parsed(FileKind::runIdPattern),
            "A regular expression whose first group finds a file's run ID in its name. Default: run IDs by arrival.");
    private static final Key<Duration> SETTLE =
            new Key<>("settle", Shape.DURATION, "How long a file must be unchanged before it is taken. Default: 5s.");
    private static final Key<String> DONE_FILE = new Key<>(
            "done_file",
            Shape.parsed(FileKind::doneFile),
            "The file whose coming says that another is complete, such as " + Inbox.NAME + ".done or READY.");
    private static final Key<Map<String, Value>> TYPES = new Key<>(
            "types",
            Shape.mapOf(Shape.located(Shape.TEXT)),
            "PostgreSQL types for new columns, by name. Default: text.");
    private static final Key<List<String>> OPTIONAL_COLUMNS = new Key<>(
            "optional_columns", Shape.NAMES, "Columns that a file may lack although the file before it had them.");
    private static final Key<Character> SEPARATOR = new Key<>(
            "separator",
            Shape.parsed(FileKind::separator),
            "The character between fields, or `tab`. Default: the comma, semicolon, tab or bar that the file uses.");
    private static final Key<Charset> ENCODING =
            new Key<>("encoding", Shape.parsed(FileKind::encoding), "The encoding of the files. Default: utf-8.");
    private static final Key<Integer> HEADER_LINE = new Key<>(
            "header_line", Shape.POSITIVE, "The number of the header's line. Default: the first below any title.");
    private static final Key<DatePattern> DATE_FORMAT = new Key<>(
            "date_format",
            Shape.parsed(DatePattern::parse),
            "How dates are written, such as dd/MM/yyyy. Default: only dates that can mean one thing are read.");
    private static final Key<Character> DECIMAL = new Key<>(
            "decimal",
            Shape.parsed(FileKind::decimal),
            "The mark before a fraction: \".\" or \",\". Once it is given, marks between thousands are read too.");
    private static final Key<ZoneId> ZONE = new Key<>(
            "zone", Shape.ZONE, "The zone of the files' times that have no offset. Default: the top-level zone.");

    @Override
    public String name() {
        return "file";
    }

    @Override
    public List<Key<?>> keys() {
        return List.of(
                FOLDER,
                Definition.TARGET,
                PATTERN,
                RUN_ID_PATTERN,
                SETTLE,
                DONE_FILE,
                TYPES,
                OPTIONAL_COLUMNS,
                SEPARATOR,
                ENCODING,
                HEADER_LINE,
                DATE_FORMAT,
                DECIMAL,
                ZONE);
    }

    @Override
    public Load read(Definition definition, Section section, Config config) {
        return new FileLoad(
                definition,
                new FileSettings(
                        section.require(Definition.TARGET),
                        new Inbox(
                                config.path(section.require(FOLDER)),
                                section.get(PATTERN, glob("*.csv")),
                                section.find(DONE_FILE)),
                        section.get(SETTLE, Duration.ofSeconds(5)),
                        section.find(RUN_ID_PATTERN),
                        section.get(TYPES, Map.of()),
                        section.get(OPTIONAL_COLUMNS, List.of()),
                        new CsvSettings(
                                section.get(ENCODING, StandardCharsets.UTF_8),
                                section.find(SEPARATOR).orElse(null),
                                section.find(HEADER_LINE).orElse(null),
                                section.find(DECIMAL).orElse(null),
                                section.find(DATE_FORMAT).orElse(null),
                                section.get(ZONE, config.zone()))));
    }

    private static PathMatcher glob(String text) {
        if (text.contains("/")) {
            throw new Misuse("a pattern matches names in the folder itself, so it cannot hold a /.");
        }
        try {
            return FileSystems.getDefault().getPathMatcher("glob:" + text.toLowerCase(Locale.ROOT));
        } catch (PatternSyntaxException e) {
            throw new Misuse(Words.quoted(text) + " is not a pattern like sales_*.csv: " + e.getDescription() + ".");
        }
    }

    private static Pattern runIdPattern(String text) {
        try {
            Pattern pattern = Pattern.compile(text, Pattern.CASE_INSENSITIVE);
            if (pattern.matcher("").groupCount() == 0) {
                throw new Misuse("put brackets around the part that is the run ID, as in 'sales_(\\d+)'.");
            }
            return pattern;
        } catch (PatternSyntaxException e) {
            throw new Misuse(Words.quoted(text) + " is not a regular expression: " + e.getDescription() + ".");
        }
    }

    private static String doneFile(String text) {
        String name = text.matches("\\.\\w+") ? Inbox.NAME + text : text;
        if (!name.replaceFirst(Pattern.quote(Inbox.NAME) + "|" + Pattern.quote(Inbox.STEM), "")
                .matches("[^/*?{}\\x00]+")) {
            throw new Misuse(Words.quoted(text) + " is not a file's name. Write it like " + Inbox.NAME + ".done, "
                    + Inbox.STEM + ".ok or READY.");
        }
        return name;
    }

    private static char separator(String text) {
        if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
            return '\t';
        }
        if (!text.matches("[^\"\r\n\\x00]") || text.length() > 1) {
            throw new Misuse(Words.quoted(text) + " is not a separator. Write one character, such as \";\", or tab.");
        }
        return text.charAt(0);
    }

    private static Charset encoding(String text) {
        try {
            return Charset.forName(text);
        } catch (IllegalArgumentException e) {
            throw new Misuse(
                    Words.unknown("encoding", text, Charset.availableCharsets().keySet()));
        }
    }

    private static char decimal(String text) {
        return switch (text) {
            case ".", "point" -> '.';
            case ",", "comma" -> ',';
            default -> throw new Misuse(Words.quoted(text) + " is not a decimal mark. Write \".\" or \",\".");
        };
    }
}

package dev.tidemark.load.file;

import dev.tidemark.load.DiskFailure;
import dev.tidemark.load.file.csv.CsvFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * A load's folder, and the names in it.
 *
 * @param pattern matches names in lower case
 * @param doneFile the name of the file whose coming says that another is complete
 */
record Inbox(Path folder, PathMatcher pattern, Optional<String> doneFile) {
    static final String DONE = "done";
    static final String FAILED = "failed";
    static final String NAME = "${file:name}";
    static final String STEM = "${file:name.noext}";

    private static final String NOTE = ".error.txt";
    private static final int LONGEST_KEPT_NAME = 210;

    /** Hidden files, and Excel's lock files, belong to the programs that are writing. */
    boolean matches(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return !name.startsWith(".")
                && !name.startsWith("~$")
                && !isDoneFile(name)
                && (pattern.matches(Path.of(lower)) || pattern.matches(Path.of(withoutGzip(lower))));
    }

    private static String withoutGzip(String name) {
        return name.toLowerCase(Locale.ROOT).endsWith(CsvFile.GZIP) ? FilenameUtils.removeExtension(name) : name;
    }

    private boolean isDoneFile(String name) {
        return doneFile.filter(done -> FilenameUtils.wildcardMatch(
                        name, done.replace(NAME, "*").replace(STEM, "*")))
                .isPresent();
    }

    Optional<Path> doneFileOf(String name) {
        String stem = FilenameUtils.removeExtension(withoutGzip(name));
        return doneFile.map(
                done -> folder.resolve(done.contains(STEM) ? done.replace(STEM, stem) : done.replace(NAME, name)));
    }

    boolean lacksDoneFile(String name) {
        return doneFileOf(name).filter(done -> !Files.exists(done)).isPresent();
    }

    /** The files that match, by name. */
    List<FileState> files() {
        return list(folder).stream()
                .filter(path -> matches(path.getFileName().toString()))
                .flatMap(path -> FileState.of(path).stream())
                .toList();
    }

    /** The files in {@code failed/} that have a note, by name. */
    List<Path> failed() {
        return list(folder.resolve(FAILED)).stream()
                .filter(path -> Files.exists(noteOf(path)))
                .toList();
    }

    static Path noteOf(Path failed) {
        return Path.of(failed + NOTE);
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.sorted(Comparator.comparing(Path::toString)).toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw new DiskFailure("the folder " + folder + " could not be read", e);
        }
    }

    void create() {
        try {
            Files.createDirectories(folder.resolve(DONE));
            Files.createDirectories(folder.resolve(FAILED));
        } catch (IOException e) {
            throw new DiskFailure("the folders done and failed could not be made in " + folder, e);
        }
    }

    /** A free place in a subfolder: the file's own name, or else that with the run ID, as in {@code zones~17.csv}. */
    Path placeIn(String subfolder, String given, long runId) {
        // camel-file would read a backslash as a folder, and the name of a note must fit too.
        String name = given.replace('\\', '_');
        while (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_KEPT_NAME) {
            name = name.substring(name.offsetByCodePoints(0, 1));
        }
        Path place = folder.resolve(subfolder).resolve(name);
        String stem = FilenameUtils.removeExtension(withoutGzip(name));
        for (int attempt = 1; Files.exists(place, LinkOption.NOFOLLOW_LINKS); attempt++) {
            String tag = "~" + runId + (attempt == 1 ? "" : "-" + attempt);
            place = place.resolveSibling(stem + tag + name.substring(stem.length()));
        }
        return place;
    }

    /** A path as the ledger and messages have it. */
    String relative(Path path) {
        return folder.relativize(path).toString();
    }
}

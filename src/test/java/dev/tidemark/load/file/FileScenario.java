package dev.tidemark.load.file;

import dev.tidemark.testing.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** The load {@code people}, from the folder {@code inbox} into {@code stage.person}. */
abstract class FileScenario extends Scenario {
    final Path inbox = home.resolve("inbox");

    @BeforeEach
    void declare() {
        declare("types: {id: integer}");
    }

    void declare(String settings) {
        configure("loads:\n  people:\n" + ("kind: file\nfolder: inbox\ntarget: stage.person\n" + settings).indent(4));
    }

    /** Writes a file that has settled. */
    Path drop(String name, String text) throws IOException {
        return age(write("inbox/" + name, text));
    }

    /** Adds to a file, as a writer that still has it open would. */
    void append(String name, String text) throws IOException {
        age(Files.writeString(inbox.resolve(name), text, StandardOpenOption.APPEND));
    }

    static Path age(Path file) throws IOException {
        return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(3600)));
    }

    Result run() {
        return tidemark("run", "people");
    }

    /** Each row's run ID, ID and name. */
    List<String> people() {
        return warehouse.rows("select concat_ws(' ', tm_run_id, id, name) from stage.person order by tm_run_id, id");
    }

    /** Every file in and below the folder. */
    List<String> files() throws IOException {
        try (Stream<Path> paths = Files.walk(inbox)) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> inbox.relativize(path).toString())
                    .sorted()
                    .toList();
        }
    }

    String note(String name) throws IOException {
        return Files.readString(inbox.resolve("failed/" + name + ".error.txt"));
    }
}

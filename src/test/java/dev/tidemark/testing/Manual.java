package dev.tidemark.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual. */
public record Manual(Path file) {
    public static Manual page(String name) {
        return new Manual(Path.of("docs", name + ".md"));
    }

    /** The README and every page. */
    public static List<Manual> pages() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("docs"))) {
            return Stream.concat(Stream.of(Path.of("README.md")), files.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .map(Manual::new)
                    .toList();
        }
    }

    public String text() {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first group of each match. */
    public List<String> find(String regex) {
        return Pattern.compile(regex)
                .matcher(text())
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    public List<String> blocks(String language) {
        return find("(?s)```" + language + "\n(.*?)```");
    }
}

package dev.tidemark.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.control.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void theTableOfEventsHasEachOneWithItsLevel() throws IOException {
        assertThat(Pattern.compile("(?m)^\\| `([a-z.-]+)` \\| (info|warning|error) \\|")
                        .matcher(Files.readString(Path.of("docs", "alerts.md")))
                        .results()
                        .map(row -> row.group(1) + " " + row.group(2)))
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(Event.values())
                        .map(event -> event.label() + " " + event.level())
                        .toList());
    }
}

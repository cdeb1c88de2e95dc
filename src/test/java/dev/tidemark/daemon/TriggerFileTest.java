package dev.tidemark.daemon;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.Misuse;
import dev.tidemark.control.RunQueue.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TriggerFileTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @TempDir
    Path folder;

    private Order read(byte[] content) throws IOException {
        // A file system may flush a file that is overwritten, which makes the fuzzing slow.
        Files.deleteIfExists(folder.resolve("sales.run"));
        return TriggerFile.read(Files.write(folder.resolve("sales.run"), content), "sales", BERLIN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", " \r\n", "\uFEFF", "# tonight's extra run\n", "---\n"})
    void nothingInsideIsARun(String text) throws IOException {
        assertThat(read(text.getBytes(UTF_8))).isEqualTo(Order.run("sales"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "from: 2024-01-01\nbefore: 2024-02-01",
                "\uFEFFfrom: 2024-01-01 \r\n\r\nbefore: 2024-02-01 \r\n",
                "before: '2024-02-01'  # the month\rfrom: \"2024-01-01 00:00\"\r",
                "{\"from\": \"2023-12-31T23:00:00Z\", \"before\": \"2024-02-01\"}"
            })
    void aWindowIsReadInTheZone(String text) throws IOException {
        assertThat(read(text.getBytes(UTF_8)))
                .isEqualTo(new Order(
                        "sales",
                        Optional.of(Instant.parse("2023-12-31T23:00:00Z")),
                        Optional.of(Instant.parse("2024-01-31T23:00:00Z"))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            from:                         | 'from' is missing
            before: 2024-01-01            | 'from' is missing
            from: 2024-01-01;before:      | 'before' has no time
            form: 2024-01-01              | Did you mean 'from'?
            from:2024-01-01               | 'name: value'
            from: 2024-02-30              | not a time that the calendar has
            from: 2024-10-27T02:30        | happens twice
            from: '{{env:PATH}}'          | PATH is not set
            from: 2024-01-01;from: 2024-02-01 | given twice
            """)
    void whatIsUnclearIsRefusedWithItsLine(String lines, String fault) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n').getBytes(UTF_8)))
                .isInstanceOf(Misuse.class)
                .hasMessageContainingAll("sales.run:", fault);
    }

    @Test
    void namesANoBreakSpace() {
        assertThatThrownBy(() -> read("from:\u00a02024-01-01\nbefore: 2024-02-01".getBytes(UTF_8)))
                .hasMessageContaining("this is a no-break space");
    }

    @Test
    void refusesOtherEncodingsLinksAndBulk() throws IOException {
        assertThatThrownBy(() -> read("from: 2024-01-01".getBytes(UTF_16))).hasMessageContaining("Save it as UTF-8");
        assertThatThrownBy(() -> read(new byte[3 << 20])).hasMessageContaining("larger than the limit");
        Path link = Files.createSymbolicLink(folder.resolve("link.run"), Files.createFile(folder.resolve("other")));
        assertThatThrownBy(() -> TriggerFile.read(link, "link", BERLIN)).hasMessageContaining("not a link");
    }

    @Test
    void aDamagedFileIsReadOrRefusedAndNeverCrashes() throws IOException {
        var random = new Random(7);
        byte[] awkward = "\n\r\t :-#&*!|>'\"%@`[]{},?\\~0TZ+\0é".getBytes(UTF_8);
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            byte[] content = "from: 2024-01-01T10:00:00+01:00\nbefore: \"2024-02-01\"\n".getBytes(UTF_8);
            for (int change = random.nextInt(4); change >= 0; change--) {
                content[random.nextInt(content.length)] =
                        random.nextInt(8) == 0 ? (byte) random.nextInt() : awkward[random.nextInt(awkward.length)];
            }
            try {
                boolean allComment =
                        new String(content, UTF_8).lines().allMatch(line -> line.matches("(?s)\\s*(#.*)?"));
                assertThat(read(content).from().isEmpty())
                        .as(new String(content, UTF_8))
                        .isEqualTo(allComment);
            } catch (Misuse fault) {
                assertThat(fault).hasMessageContaining("sales.run");
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 4999);
    }
}

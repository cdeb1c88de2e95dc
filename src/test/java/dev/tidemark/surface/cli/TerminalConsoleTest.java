package dev.tidemark.surface.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TerminalConsoleTest {
    private static String show(boolean terminal) {
        var shown = new StringWriter();
        var console = new TerminalConsole(new PrintWriter(shown), terminal, Duration.ZERO);
        try (var progress = console.progress("invoices", () -> 4000)) {
            progress.advance(1000);
            console.line("a value with \033[2J in it");
        }
        return shown.toString();
    }

    @Test
    void aTerminalGetsABarWithRateAndTimeLeftThatALineErases() {
        assertThat(show(true))
                .matches(
                        "\r\033\\[K\033\\[\\?7linvoices █{5}░{15} 1,000 rows, [\\d,]+/s, \\S+ left\033\\[\\?7h\r\033\\[Ka value with \\?\\[2J in it\n");
    }

    @Test
    void workWithNoRowsToCountIsNamedWhileItLasts() {
        var shown = new StringWriter();

        String meanwhile =
                new TerminalConsole(new PrintWriter(shown), true).during("invoices: comparing", shown::toString);

        assertThat(meanwhile).contains("invoices: comparing...");
        assertThat(shown.toString()).isEqualTo(meanwhile + "\r\033[K");
    }

    @Test
    void anythingElseGetsPlainLines() {
        assertThat(show(false)).matches("invoices: 1,000 rows, [\\d,]+/s\na value with \\?\\[2J in it\n");
    }
}

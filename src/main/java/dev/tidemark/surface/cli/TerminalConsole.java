package dev.tidemark.surface.cli;

import dev.tidemark.Console;
import dev.tidemark.Words;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Progress on standard error: a bar that redraws itself on a terminal, and a plain line now and then elsewhere. */
final class TerminalConsole implements Console {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
    private static final String ERASE_LINE = "\r\033[K";
    private static final String NO_WRAP = "\033[?7l";
    private static final String WRAP = "\033[?7h";
    private static final int BAR_WIDTH = 20;

    private final PrintWriter err;
    private final boolean terminal;
    private final Duration interval;
    private Supplier<String> prefix = () -> "";
    private boolean barShown;

    TerminalConsole(PrintWriter err, boolean terminal) {
        this(err, terminal, terminal ? Duration.ofMillis(150) : Duration.ofSeconds(10));
    }

    TerminalConsole(PrintWriter err, boolean terminal, Duration interval) {
        this.err = err;
        this.terminal = terminal;
        this.interval = interval;
    }

    /** A daemon's log: no bar, and the time before each entry. */
    static Console log(PrintWriter err, Clock clock) {
        var log = new TerminalConsole(err, false);
        log.prefix = () -> clock.instant().truncatedTo(ChronoUnit.SECONDS) + " ";
        return log;
    }

    /** Messages quote users' data, which must not be able to steer the terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }

    @Override
    public synchronized void line(String text) {
        eraseBar();
        err.println(prefix.get() + printable(text));
        err.flush();
    }

    private synchronized void eraseBar() {
        if (barShown) {
            err.print(ERASE_LINE);
            err.flush();
            barShown = false;
        }
    }

    private synchronized void drawBar(String text) {
        // A line that wraps could not be erased.
        err.print(ERASE_LINE + NO_WRAP + text + WRAP);
        err.flush();
        barShown = true;
    }

    @Override
    public <T> T during(String activity, Supplier<T> work) {
        if (terminal) {
            drawBar(activity + "...");
        }
        try {
            return work.get();
        } finally {
            eraseBar();
        }
    }

    @Override
    public Progress progress(String subject, LongSupplier estimate) {
        return new Meter(subject, terminal ? estimate.getAsLong() : 0);
    }

    private final class Meter implements Progress {
        private final String subject;
        private final long expected;
        private final long startedAt = System.nanoTime();
        private long shownAt = startedAt;
        private long rows;

        Meter(String subject, long expected) {
            this.subject = subject;
            this.expected = expected;
        }

        @Override
        public void advance(long more) {
            rows += more;
            long now = System.nanoTime();
            if (rows == 0 || now - shownAt < interval.toNanos()) {
                return;
            }
            shownAt = now;
            double perSecond = rows * 1e9 / Math.max(1, now - startedAt);
            String figures = Words.count(rows, "row") + ", " + Words.number((long) perSecond) + "/s";
            if (!terminal) {
                line(subject + ": " + figures);
            } else if (rows >= expected) {
                drawBar(subject + " " + figures);
            } else {
                int filled = (int) (BAR_WIDTH * rows / expected);
                Duration left = Duration.ofMillis((long) ((expected - rows) * 1000 / perSecond));
                drawBar(subject + " " + "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled) + " " + figures + ", "
                        + Words.span(left) + " left");
            }
        }

        @Override
        public void close() {
            eraseBar();
        }
    }
}

package dev.tidemark.app;

import dev.tidemark.database.Postgres;
import dev.tidemark.database.mariadb.MariaDb;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Parts;
import dev.tidemark.load.file.FileKind;
import dev.tidemark.load.mirror.MirrorKind;
import dev.tidemark.load.netchange.NetChangeKind;
import dev.tidemark.load.runid.RunIdKind;
import dev.tidemark.load.snapshot.SnapshotKind;
import dev.tidemark.load.window.WindowKind;
import dev.tidemark.surface.cli.Cli;
import dev.tidemark.surface.cli.Surroundings;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;

/** Starts Tidemark, and is the one place that knows every kind of load and every database engine. */
public final class Main {
    private Main() {}

    public static Parts parts() {
        return new Parts(
                List.of(
                        new WindowKind(),
                        new MirrorKind(),
                        new NetChangeKind(),
                        new SnapshotKind(),
                        new RunIdKind(),
                        new FileKind()),
                List.of(new Postgres(), new MariaDb()));
    }

    public static void main(String[] arguments) {
        // The machine's zone and locale must change no result, nor anything that a library sends to a database.
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
        Locale.setDefault(Locale.ROOT);
        Thread.setDefaultUncaughtExceptionHandler(Main::threadDied);
        System.exit(Cli.execute(
                new Surroundings(
                        parts(),
                        Path.of("").toAbsolutePath(),
                        System.getenv(),
                        Clock.systemUTC(),
                        writer(FileDescriptor.out),
                        writer(FileDescriptor.err),
                        Boolean.getBoolean("tidemark.terminal")),
                arguments));
    }

    /** A step that runs out of memory only fails. Elsewhere, a daemon that has lost a thread must make way for another. */
    private static void threadDied(Thread thread, Throwable cause) {
        try {
            System.err.println(thread.getName() + ": " + Faults.of(cause).getMessage());
        } finally {
            if (cause instanceof OutOfMemoryError) {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
    }
}

package dev.tidemark.benchmark;

import dev.tidemark.testing.Jmx;
import dev.tidemark.testing.Launcher;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.regex.Pattern;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import org.awaitility.Awaitility;

/** A real {@code bin/tidemark daemon} with a JMX client. Its configuration has {@code http: 127.0.0.1:0}. */
final class RunningDaemon implements AutoCloseable {
    private static final Pattern PAGE = Pattern.compile("The page is at (\\S+)");

    private final Launcher.Started started;
    private final JMXConnector jmx;

    RunningDaemon(Tidemark tidemark) throws Exception {
        started = Launcher.ofCheckout(tidemark.home()).start("daemon", "--config", "tidemark.yaml");
        started.awaitSaying("The page is at");
        jmx = Jmx.attach(started.process());
    }

    boolean isAlive() {
        return started.process().isAlive();
    }

    URI page() throws IOException {
        return URI.create(PAGE.matcher(Files.readString(started.err()))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    MBeanServerConnection beans() throws IOException {
        return jmx.getMBeanServerConnection();
    }

    /** Asks for a run of a job, and returns when that has succeeded. */
    void run(String job, Db warehouse) throws Exception {
        var bean = new ObjectName("tidemark:type=Job,name=" + job);
        Awaitility.await().pollDelay(Duration.ZERO).until(() -> beans().isRegistered(bean));
        try (var connection = warehouse.connect();
                var last = connection.prepareStatement("select outcome from tidemark.queue order by id desc limit 1")) {
            beans().invoke(bean, "run", null, null);
            String outcome = Awaitility.await()
                    .pollInterval(Duration.ofMillis(10))
                    .atMost(Duration.ofMinutes(10))
                    .until(
                            () -> {
                                try (var rows = last.executeQuery()) {
                                    return rows.next() ? rows.getString(1) : null;
                                }
                            },
                            ended -> ended != null);
            if (!outcome.equals("succeeded")) {
                throw new IllegalStateException(job + " " + outcome + ": " + Files.readString(started.err()));
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (started) {
            jmx.close();
        }
    }
}

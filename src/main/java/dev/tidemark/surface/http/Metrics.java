package dev.tidemark.surface.http;

import dev.tidemark.database.Session;
import dev.tidemark.job.Overview;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.notify.Outbox;
import dev.tidemark.surface.http.page.RunHistory;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prometheus's text format. All are gauges read from the warehouse, so every daemon gives the same, also after a restart. */
final class Metrics {
    private final Map<String, StringBuilder> families = new LinkedHashMap<>();

    private Metrics(boolean healthy) {
        gauge("up", "1 when the daemon can do its work, as /health says.", "", healthy);
        gauge(
                "heap_used_bytes",
                "The daemon's heap in use.",
                "",
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        gauge(
                "threads",
                "The daemon's threads.",
                "",
                ManagementFactory.getThreadMXBean().getThreadCount());
    }

    static String withoutWarehouse() {
        return new Metrics(false).toString();
    }

    static String of(Setup setup, Session warehouse, Function<Load, LoadStatus> statuses, boolean healthy) {
        var metrics = new Metrics(healthy);
        Overview overview = Overview.read(
                setup, warehouse, setup.jobs().values(), setup.loads().values(), statuses);
        Map<String, Instant> succeeded =
                new RunHistory(warehouse).lastSuccesses(setup.jobs().keySet());
        overview.jobs().forEach(job -> metrics.job(job, succeeded.get(job.name())));
        overview.loads().forEach(metrics::load);
        metrics.gauge(
                "overrides_waiting",
                "Overrides that wait for a run.",
                "",
                overview.overrides().size());
        for (Outbox.Backlog backlog : new Outbox(warehouse).backlogs(setup.receivers())) {
            metrics.gauge(
                    "alerts_waiting",
                    "Alerts that a receiver has not taken yet.",
                    label("receiver", backlog.receiver().toString()),
                    backlog.alerts());
        }
        return metrics.toString();
    }

    private void job(Overview.JobView job, @Nullable Instant succeededAt) {
        // Prometheus keeps the label `job` for itself.
        String labels = label("job_name", job.name());
        last("job", labels, job.last(), succeededAt);
        gauge("job_paused", "1 while its schedule is paused.", labels, job.paused());
    }

    private void load(Overview.LoadView load) {
        String labels = label("load", load.name()) + "," + label("kind", load.kind());
        last("load", labels, load.last(), load.succeededAt());
        gauge("load_stale", "1 when its last good run is older than fresh_within.", labels, load.stale());
        if (load.wasInspected()) {
            gauge(
                    "load_incomplete",
                    "1 when a target lacks what no run will bring by itself.",
                    labels,
                    load.incomplete() != null);
            gauge("load_backlog", "The keys, run IDs, files or backups that wait.", labels, load.backlog());
        }
    }

    private void last(String subject, String labels, Overview.@Nullable Last last, @Nullable Instant succeededAt) {
        String state = last == null ? "" : last.state();
        gauge(subject + "_running", "1 while it runs.", labels, state.equals("running"));
        gauge(
                subject + "_failed",
                "1 when its last run failed or was interrupted.",
                labels,
                state.equals("failed") || state.equals("interrupted"));
        gauge(
                subject + "_last_success_timestamp_seconds",
                "When its last good run ended; 0 if it has had none.",
                labels,
                succeededAt == null ? 0 : succeededAt.getEpochSecond());
        if (last != null && last.endedAt() != null) {
            long millis = Duration.between(last.startedAt(), last.endedAt()).toMillis();
            gauge(
                    subject + "_last_run_duration_seconds",
                    "How long its last run took.",
                    labels,
                    BigDecimal.valueOf(millis, 3));
            gauge(
                    subject + "_last_run_rows_written",
                    "The rows that its last run inserted, updated or deleted.",
                    labels,
                    last.rowsWritten());
        }
    }

    private void gauge(String name, String help, String labels, boolean value) {
        gauge(name, help, labels, value ? 1 : 0);
    }

    private void gauge(String name, String help, String labels, Number value) {
        String full = "tidemark_" + name;
        families.computeIfAbsent(
                        full,
                        unused -> new StringBuilder("# HELP " + full + " " + help + "\n# TYPE " + full + " gauge\n"))
                .append(full + (labels.isEmpty() ? "" : "{" + labels + "}") + " " + value + "\n");
    }

    /** No value needs escaping: the configuration allows no quote, backslash or line break in a name or a mail address. */
    private static String label(String name, String value) {
        return name + "=\"" + value + "\"";
    }

    @Override
    public String toString() {
        return String.join("", families.values());
    }
}

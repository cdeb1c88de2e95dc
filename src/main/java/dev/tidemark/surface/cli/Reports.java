package dev.tidemark.surface.cli;

import dev.tidemark.Words;
import dev.tidemark.job.RunReport;
import dev.tidemark.job.RunReport.StepReport;
import dev.tidemark.load.Task;
import java.time.Duration;
import java.util.stream.Collectors;

/** A run's report as people read it. */
final class Reports {
    private Reports() {}

    static String text(RunReport report) {
        return TerminalConsole.printable(report.id() == 0 ? preview(report) : outcome(report));
    }

    private static String preview(RunReport report) {
        var text = new StringBuilder();
        for (StepReport step : report.steps()) {
            text.append(step.name()).append('\n');
            step.results().forEach(result -> text.append(result.toString().indent(2)));
            if (step.results().isEmpty()) {
                text.append(step.error() == null ? "  nothing to do\n" : "  would fail\n");
            }
        }
        return text.toString();
    }

    private static String outcome(RunReport report) {
        String results = report.steps().stream()
                .flatMap(step -> step.results().stream())
                .map(result -> result + "\n")
                .collect(Collectors.joining());
        var table = new TextTable("step", "state", ">batches", ">read", ">inserted", ">updated", ">deleted", ">time");
        for (StepReport step : report.steps()) {
            table.add(
                    step.name(),
                    step.state(),
                    Words.number(step.batches()),
                    Words.number(step.rows().read()),
                    Words.number(step.rows().inserted()),
                    Words.number(step.rows().updated()),
                    Words.number(step.rows().deleted()),
                    span(step.seconds()));
        }
        boolean isRun = report.verb().equals(Task.RUN);
        boolean movedRows = report.steps().stream()
                .anyMatch(step -> step.rows().read() + step.rows().written() > 0);
        return results
                + (isRun || movedRows ? table : "")
                + "%s%s %s in %s (run %d)"
                        .formatted(
                                isRun ? "" : report.verb() + " ",
                                report.name(),
                                report.state(),
                                span(report.seconds()),
                                report.id());
    }

    private static String span(double seconds) {
        return Words.span(Duration.ofMillis(Math.round(seconds * 1000)));
    }
}

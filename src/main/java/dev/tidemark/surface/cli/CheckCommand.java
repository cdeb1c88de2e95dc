package dev.tidemark.surface.cli;

import dev.tidemark.Console;
import dev.tidemark.Words;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.job.Setup;
import dev.tidemark.job.check.Check;
import dev.tidemark.job.check.Report;
import dev.tidemark.job.check.Report.Finding;
import dev.tidemark.route.UserRoutes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
        description =
                "Find every fault in the configuration, connections, rights, columns and indexes. Changes nothing.",
        footer = "%nExample: tidemark check --config config/tidemark.yaml")
final class CheckCommand extends SetupCommand {
    private final ConfigFault.Collector inFile = new ConfigFault.Collector();

    /** @param configuration the faults in the file, each with its place */
    record Result(boolean ok, List<String> configuration, List<Finding> faults, List<Finding> advice) {}

    @Override
    Setup read(Console console) {
        Optional<Setup> setup = Setup.readPast(
                inFile, configFile(), surroundings().parts(), surroundings().clock(), console);
        if (setup.isEmpty()) {
            print(new Result(false, inFile.faults(), List.of(), List.of()), () -> "");
            inFile.throwAny();
        }
        return setup.orElseThrow();
    }

    @Override
    int call(Setup setup) {
        // Where every other command reports them, and before any connection has to time out.
        inFile.faults().forEach(setup.console()::line);
        Report report = Check.of(setup);
        UserRoutes.check(setup, report);
        int faults = inFile.faults().size() + report.faults().size();
        String summary = faults > 0
                ? Words.count(faults, "fault") + "."
                : "No faults in %s and %s."
                        .formatted(
                                Words.count(setup.loads().size(), "load"),
                                Words.count(setup.jobs().size(), "job"));
        print(
                new Result(faults == 0, inFile.faults(), report.faults(), report.advice()),
                () -> TerminalConsole.printable(
                        lines("fault ", report.faults()) + lines("advice", report.advice()) + summary));
        if (!inFile.faults().isEmpty()) {
            return 2;
        }
        return faults == 0 ? 0 : 1;
    }

    private static String lines(String level, List<Finding> findings) {
        return findings.stream()
                .map(finding -> level + "  " + finding.subject() + ": " + finding.message() + "\n")
                .collect(Collectors.joining());
    }
}

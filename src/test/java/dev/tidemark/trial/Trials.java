package dev.tidemark.trial;

import dev.tidemark.app.Main;
import dev.tidemark.job.Parts;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code bin/trial}. */
@Command(
        name = "bin/trial",
        description = "Injects faults into a job with all six kinds of load, and compares every target after each.")
public final class Trials implements Callable<Integer> {
    @Option(names = "--faults", description = "How many faults to inject. Default: 500.")
    int faults = 500;

    @Option(names = "--seed", description = "Picks the changes and the moments of the faults. Default: 1.")
    long seed = 1;

    @Option(names = "--only", split = ",", description = "Only these: ${COMPLETION-CANDIDATES}.")
    List<Fault> only = List.of(Fault.values());

    @Option(names = "--help", usageHelp = true, description = "Shows this help.")
    boolean help;

    /** Takes the faults in turn until that many have struck, and gives how many there were of each. */
    static Map<Fault, Integer> run(Parts parts, long seed, List<Fault> kinds, int faults, Consumer<String> log)
            throws IOException {
        Map<Fault, Integer> struck = new EnumMap<>(Fault.class);
        try (var trial = new Trial(parts, seed)) {
            for (int count = 0, round = 1; count < faults; round++) {
                Fault fault = kinds.get(count % kinds.size());
                if (round > faults * 3 + 10) {
                    throw new IllegalStateException(fault + " keeps missing its run.");
                }
                try {
                    if (trial.round(fault)) {
                        struck.merge(fault, 1, Integer::sum);
                        log.accept(++count + " " + fault + ": all targets equal");
                    }
                } catch (AssertionError wrong) {
                    throw new AssertionError(
                            "After fault " + (count + 1) + ", " + fault + ", with seed " + seed + ": "
                                    + wrong.getMessage(),
                            wrong);
                }
            }
        }
        return struck;
    }

    @Override
    public Integer call() throws IOException {
        System.out.println("No row lost or doubled: " + run(Main.parts(), seed, only, faults, System.err::println));
        return 0;
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Trials())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }
}

package dev.tidemark.benchmark;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/benchmark}. */
@Command(
        name = "bin/benchmark",
        description = "Times the whole bin/tidemark beside baselines, on one server with fsync on.",
        sortOptions = false)
public final class Benchmark implements Callable<Integer> {
    private static final Path PAGE = Path.of("docs/speed.md");
    private static final String BEGIN = "<!-- bin/benchmark --publish writes from here -->\n";
    private static final String END = "<!-- to here -->\n";

    @Parameters(paramLabel = "NAME", description = "Workloads, or groups such as `reload`. Default: all usual ones.")
    List<String> names = new ArrayList<>();

    @Option(names = "--scale", description = "Multiplies the numbers of rows. Default: 1.")
    double scale = 1;

    @Option(names = "--repeats", description = "Takes the best of this many timings. Default: 1.")
    int repeats = 1;

    @Option(names = "--list", description = "Lists the workloads.")
    boolean list;

    @Option(names = "--publish", description = "Runs nothing, and writes the full-scale results so far into docs/.")
    boolean publish;

    @Option(names = "--help", usageHelp = true, description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<Workload> all = Workloads.all();
        if (list) {
            all.forEach(each -> System.out.println(each.name() + (each.usual() ? "" : " (only when named)")));
            return 0;
        }
        for (String name : names) {
            if (all.stream().noneMatch(workload -> chooses(name, workload))) {
                System.err.println("There is no workload " + name + ". See bin/benchmark --list.");
                return 2;
            }
        }
        if (!(scale > 0) || repeats < 1) {
            System.err.println("--scale and --repeats have to be above 0.");
            return 2;
        }
        Path folder = Files.createDirectories(Path.of(".build/benchmark/scale-" + scale));
        Results results = new Results(folder.resolve("results.jsonl"));
        Path setting = folder.resolve("setting.txt");
        if (publish) {
            return publish(inOrder(results, all), setting);
        }
        if (scale == 1
                && (System.getenv("TIDEMARK_FAST_START") != null || System.getenv("TIDEMARK_JAVA_OPTS") != null)) {
            System.err.println(
                    "Full-scale figures are of the default settings. Unset TIDEMARK_FAST_START and TIDEMARK_JAVA_OPTS.");
            return 2;
        }
        List<Workload> chosen = all.stream()
                .filter(each -> names.isEmpty() ? each.usual() : names.stream().anyMatch(name -> chooses(name, each)))
                .toList();
        List<String> failed = run(chosen, results, setting);
        List<Workload> done =
                chosen.stream().filter(each -> !failed.contains(each.name())).toList();
        System.out.println("\n" + Files.readString(setting) + "\n" + Table.of(inOrder(results, done)));
        System.err.println("The results are kept in " + results.file() + ".");
        if (!failed.isEmpty()) {
            System.err.println("Failed: " + String.join(", ", failed));
        }
        return failed.isEmpty() ? 0 : 1;
    }

    private static boolean chooses(String name, Workload workload) {
        return workload.name().equals(name)
                || (workload.usual() && workload.name().startsWith(name + "-"));
    }

    /** Returns the names of the workloads that failed. */
    private List<String> run(List<Workload> chosen, Results results, Path setting) throws Exception {
        // The launcher builds, and makes its class archive, before anything is timed.
        Bench.run(List.of(Tidemark.LAUNCHER.toString(), "--version"), Path.of("."));
        List<String> failed = new ArrayList<>();
        try (Bench bench = new Bench(scale, repeats, results)) {
            Files.writeString(setting, describeSetting(bench));
            for (Workload workload : chosen) {
                long start = System.nanoTime();
                results.forget(workload.name());
                try {
                    bench.run(workload);
                    System.err.printf("%s took %.0f s%n", workload.name(), (System.nanoTime() - start) / 1e9);
                } catch (Exception | AssertionError e) {
                    System.err.println(workload.name() + " failed: " + e);
                    failed.add(workload.name());
                }
            }
        }
        return failed;
    }

    private String describeSetting(Bench bench) throws IOException, SQLException {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Path cpuInfo = Path.of("/proc/cpuinfo");
        String processor = (Files.exists(cpuInfo) ? Files.readAllLines(cpuInfo) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 1).strip())
                        .findFirst()
                        .orElse(system.getArch());
        return "Measured on %d cores (%s) and %d GB of memory, with %s, Java %s and PostgreSQL %s.%n"
                .formatted(
                        system.getAvailableProcessors(),
                        processor,
                        Math.round(system.getTotalMemorySize() / Math.pow(2, 30)),
                        system.getName(),
                        System.getProperty("java.version"),
                        bench.serverVersion());
    }

    private static List<Result> inOrder(Results results, List<Workload> workloads) throws IOException {
        List<String> order = workloads.stream().map(Workload::name).toList();
        return results.read().stream()
                .filter(result -> order.contains(result.workload()))
                .sorted(Comparator.comparing(result -> order.indexOf(result.workload())))
                .toList();
    }

    private static int publish(List<Result> results, Path setting) throws IOException {
        if (results.isEmpty()) {
            System.err.println("There are no results yet. Run bin/benchmark first.");
            return 1;
        }
        String page = Files.readString(PAGE);
        String figures = "![Tidemark's speed beside each baseline](speed.svg)\n\n" + Files.readString(setting) + "\n"
                + Table.of(results);
        Files.writeString(
                PAGE,
                page.substring(0, page.indexOf(BEGIN)) + BEGIN + "\n" + figures + "\n"
                        + page.substring(page.indexOf(END)));
        Files.writeString(PAGE.resolveSibling("speed.svg"), Chart.of(results));
        return 0;
    }
}

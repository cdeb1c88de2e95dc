package dev.tidemark.surface.cli;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.job.Faults;
import dev.tidemark.route.CommandEngine;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line's root: the list of commands, the options that all take, and the exit codes. */
@Command(
        name = "tidemark",
        description = "Keeps a PostgreSQL warehouse in step with its sources.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExit 0: done. 1: the work failed, was refused or found a difference. 2: bad usage or configuration."
                + "%nEach command's --help has an example.")
public final class Cli {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "The configuration file. Default: config/tidemark.yaml.")
    @Nullable
    Path config;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the result as JSON.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    /** The commands that nearly always send a request. Any other gets an engine when it asks. */
    private static final Set<String> NEED_ENGINE =
            Set.of("run", "plan", "reload", "skip", "restore", "refresh", "backfill", "verify", "adopt", "reset");

    final Surroundings surroundings;
    private @Nullable CommandEngine starting;

    private Cli(Surroundings surroundings, String command) {
        this.surroundings = surroundings;
        this.starting = NEED_ENGINE.contains(command) ? new CommandEngine() : null;
    }

    /** An engine for the caller to close: the one that is already starting, if there is one. */
    CommandEngine takeEngine() {
        CommandEngine engine = starting == null ? new CommandEngine() : starting;
        starting = null;
        return engine;
    }

    private static Map<String, Supplier<Object>> commands() {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("demo", DemoCommand::new);
        commands.put("init", InitCommand::new);
        commands.put("check", CheckCommand::new);

        commands.put("run", RunCommand::new);
        commands.put("plan", PlanCommand::new);
        commands.put("status", StatusCommand::new);
        commands.put("events", EventsCommand::new);

        commands.put("daemon", DaemonCommand::new);
        commands.put("pause", PauseCommand::new);
        commands.put("resume", ResumeCommand::new);

        commands.put("reload", ReloadCommand::new);
        commands.put("skip", SkipCommand::new);
        commands.put("override", OverrideCommand::new);
        commands.put("setting", SettingCommand::new);

        commands.put("restore", RestoreCommand::new);
        commands.put("capture", CaptureCommand::new);
        commands.put("refresh", RefreshCommand::new);
        commands.put("backfill", BackfillCommand::new);

        commands.put("verify", VerifyCommand::new);
        commands.put("adopt", AdoptCommand::new);
        commands.put("reset", ResetCommand::new);
        commands.put("sql", SqlCommand::new);

        commands.put("completion", CompletionCommand::new);
        commands.put("schema", SchemaCommand::new);
        return commands;
    }

    /** The parser, with only the named command if there is one: reading them all costs a tenth of a second. */
    static CommandLine parser(Surroundings surroundings, String command) {
        var line = new CommandLine(new Cli(surroundings, command));
        Map<String, Supplier<Object>> commands = commands();
        commands.forEach((name, maker) -> {
            if (name.equals(command) || !commands.containsKey(command)) {
                line.addSubcommand(name, maker.get());
            }
        });
        line.getCommandSpec().version("tidemark " + Cli.class.getPackage().getImplementationVersion());
        // The usual footer breaks a long example in two, which then cannot be copied.
        Map<String, IHelpSectionRenderer> sections = new LinkedHashMap<>(line.getHelpSectionMap());
        sections.put(UsageMessageSpec.SECTION_KEY_FOOTER, Cli::footer);
        line.setHelpSectionMap(sections);
        return line.setOut(surroundings.out()).setErr(surroundings.err()).setExpandAtFiles(false);
    }

    private static String footer(CommandLine.Help help) {
        return String.join("\n", help.commandSpec().usageMessage().footer()).replace("%n", "\n") + "\n";
    }

    /** Runs a command line, and gives its exit code. */
    public static int execute(Surroundings surroundings, String... arguments) {
        CommandLine line = parser(surroundings, arguments.length == 0 ? "" : arguments[0]);
        line.setParameterExceptionHandler((fault, typed) -> {
            CommandLine command = fault.getCommandLine();
            List<String> unmatched = command.getUnmatchedArguments();
            boolean wantsCommand = !command.getSubcommands().isEmpty();
            if (wantsCommand && !unmatched.isEmpty() && !unmatched.get(0).startsWith("-")) {
                surroundings
                        .err()
                        .println(Words.unknown(
                                "command",
                                unmatched.get(0),
                                command.getSubcommands().keySet()));
            } else if (wantsCommand && unmatched.isEmpty()) {
                command.usage(surroundings.err());
            } else {
                surroundings.err().println(Words.withoutPasswords(String.valueOf(fault.getMessage())));
                CommandLine.UnmatchedArgumentException.printSuggestions(fault, surroundings.err());
                surroundings
                        .err()
                        .print(command.getHelp().synopsisHeading()
                                + command.getHelp().synopsis(7));
                surroundings.err().println("See: " + command.getCommandSpec().qualifiedName() + " --help");
            }
            return 2;
        });
        line.setExecutionExceptionHandler((thrown, command, parsed) -> {
            Failure failure = Faults.of(thrown);
            surroundings.err().println(failure.getMessage());
            if (surroundings.environment().containsKey("TIDEMARK_DEBUG")) {
                thrown.printStackTrace(surroundings.err());
            }
            return failure.exitCode();
        });
        try {
            return line.execute(arguments);
        } finally {
            Optional.ofNullable(line.<Cli>getCommand().starting).ifPresent(CommandEngine::close);
            surroundings.out().flush();
            surroundings.err().flush();
        }
    }
}

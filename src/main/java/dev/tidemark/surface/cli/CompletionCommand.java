package dev.tidemark.surface.cli;

import dev.tidemark.config.Config;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.config.Key;
import dev.tidemark.config.YamlFile;
import dev.tidemark.job.Setup;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Print a script that completes commands, options, jobs and loads in bash and zsh.",
        footer =
                "%nExample: tidemark completion > ~/.tidemark-completion%nThen, in ~/.bashrc or ~/.zshrc: source ~/.tidemark-completion")
final class CompletionCommand extends BaseCommand {
    /** Wraps picocli's function, which knows only what is fixed, with the names in the configuration. */
    private static final String NAMES = """

            function _tidemark_with_names() {
              local what= word="${COMP_WORDS[COMP_CWORD]}"
              case "${COMP_WORDS[*]:1:$((COMP_CWORD - 1))}" in
            %s  esac
              if [[ -n $what && $word != -* ]]; then
                COMPREPLY=($(compgen -W "$(command "${COMP_WORDS[0]}" completion --names "$what" 2>/dev/null)" -- "$word"))
              else
                _complete_tidemark
              fi
            }
            complete -F _tidemark_with_names -o default tidemark
            """;

    private static final List<String> LABELS = List.of("NAME", "LOAD", "JOB");

    @Option(names = "--names", hidden = true)
    @Nullable
    String label;

    @Override
    public Integer call() {
        if (label != null) {
            names(label).forEach(surroundings().out()::println);
            return 0;
        }
        CommandLine root = Cli.parser(surroundings(), "");
        surroundings().out().print(AutoComplete.bash("tidemark", root) + NAMES.formatted(cases(root)));
        return 0;
    }

    /** Reads no address, so it works in a shell that lacks the passwords. */
    private Stream<String> names(String wanted) {
        Config config = Config.read(
                new YamlFile(configPath(), surroundings().environment()), Setup.KEYS, new ConfigFault.Collector());
        List<Key<?>> lists = switch (wanted) {
            case "LOAD" -> List.of(Setup.LOADS);
            case "JOB" -> List.of(Setup.JOBS);
            default -> List.of(Setup.JOBS, Setup.LOADS);
        };
        return lists.stream().flatMap(list -> config.named(list).keySet().stream());
    }

    private static String cases(CommandLine command) {
        String path = command.getCommandSpec().qualifiedName().replaceFirst("^tidemark ", "");
        Stream<String> own = command.getCommandSpec().positionalParameters().stream()
                .limit(1)
                .map(parameter -> parameter.paramLabel())
                // The NAME of a setting is not that of a job or a load.
                .filter(name -> LABELS.contains(name) && !path.startsWith("setting"))
                .map(name -> "    '" + path + "') what=" + name + " ;;\n");
        return Stream.concat(own, command.getSubcommands().values().stream().map(CompletionCommand::cases))
                .collect(Collectors.joining());
    }
}

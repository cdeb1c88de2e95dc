package dev.tidemark.surface.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.app.Main;
import dev.tidemark.testing.Manual;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** What the command line says of itself. */
class CommandsTest {
    private static final Pattern SHELL_WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

    private final StringWriter out = new StringWriter();

    @TempDir
    Path folder;

    private Surroundings surroundings() {
        return new Surroundings(
                Main.parts(), folder, Map.of(), Clock.systemUTC(), new PrintWriter(out), new PrintWriter(out), false);
    }

    private String tidemark(String... arguments) {
        out.getBuffer().setLength(0);
        assertThat(Cli.execute(surroundings(), arguments)).as("%s", out).isZero();
        return out.toString();
    }

    private List<CommandSpec> commands() {
        return below(Cli.parser(surroundings(), "")).toList();
    }

    private static Stream<CommandSpec> below(CommandLine command) {
        return command.getSubcommands().values().stream()
                .flatMap(sub -> Stream.concat(Stream.of(sub.getCommandSpec()), below(sub)));
    }

    /** The arguments of a command as a shell would pass them, up to a redirection, a pipe or a comment. */
    private static String[] arguments(String line) {
        return SHELL_WORD
                .matcher(line)
                .results()
                .skip(1)
                .takeWhile(word -> !word.group().matches("[>|&#].*"))
                .map(word -> word.group(3) != null
                        ? word.group(3)
                        : word.group().substring(1, word.group().length() - 1))
                .toArray(String[]::new);
    }

    private String parsedAs(String line) {
        List<CommandLine> path =
                Cli.parser(surroundings(), "").parseArgs(arguments(line)).asCommandLineList();
        return path.get(path.size() - 1).getCommandSpec().qualifiedName();
    }

    @Test
    void everyHelpHasAnExampleOfItsCommandThatParses() {
        assertThat(commands()).hasSizeGreaterThan(15).allSatisfy(command -> {
            String name = command.qualifiedName();
            String help = tidemark(arguments(name + " --help"));
            List<String> examples = Pattern.compile("(?m)^(?:Examples?:)? +(tidemark .*)$")
                    .matcher(String.join("\n", command.usageMessage().footer()).replace("%n", "\n"))
                    .results()
                    .map(example -> example.group(1))
                    .toList();

            assertThat(examples)
                    .as(name)
                    .isNotEmpty()
                    .anyMatch(example -> parsedAs(example).startsWith(name));
            assertThat(help).as("an example on one line, to be copied").contains(examples);
            examples.forEach(this::parsedAs);
        });
    }

    @Test
    void theManualNamesEveryCommandAndOption() {
        String page = Manual.page("commands").text();

        assertThat(commands()).allSatisfy(command -> {
            if (command.subcommands().isEmpty()) {
                assertThat(page).contains("`" + command.qualifiedName().substring("tidemark ".length()));
            }
            assertThat(command.options())
                    .filteredOn(option -> !option.hidden())
                    .allMatch(option -> page.contains(option.longestName()));
        });
    }

    @Test
    void everyCommandInTheManualParses() throws IOException {
        assertThat(Manual.pages().stream()
                        .flatMap(page -> page.blocks("sh").stream())
                        .flatMap(block -> Pattern.compile("(?m)^(?:bin/)?tidemark (?:[^\"\n]|\"[^\"]*\")*")
                                .matcher(block)
                                .results()))
                .hasSizeGreaterThan(50)
                .allSatisfy(command -> parsedAs(command.group()));
    }

    @Test
    void bashCompletesCommandsOptionsAndNames() throws Exception {
        Files.createDirectory(folder.resolve("config"));
        Files.writeString(folder.resolve("config/tidemark.yaml"), """
                warehouse: "{{env:UNSET}}"
                loads: {items: {}, notes: {}}
                jobs: {nightly: {}}
                """);
        Files.writeString(folder.resolve("completion"), tidemark("completion"));
        for (String label : List.of("NAME", "LOAD", "JOB")) {
            Files.writeString(folder.resolve(label), tidemark("completion", "--names", label));
        }
        // Answers as the command just did, without starting Java for each key.
        assertThat(Files.writeString(folder.resolve("tidemark"), "#!/bin/sh\ncat \"$3\"\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();

        assertThat(complete("ver")).isEqualTo("verify");
        assertThat(complete("override cl")).isEqualTo("clear");
        assertThat(complete("init --s")).isEqualTo("--source");
        assertThat(complete("run n")).isEqualTo("nightly notes");
        assertThat(complete("reset n")).isEqualTo("notes");
        assertThat(complete("run --res")).isEqualTo("--resume");
    }

    private String complete(String typed) throws Exception {
        Process bash = new ProcessBuilder("bash", "-c", """
                        source completion; COMP_WORDS=(./tidemark $0); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                        COMP_LINE="${COMP_WORDS[*]}"; _tidemark_with_names; echo "${COMPREPLY[@]}"
                        """, typed)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        return new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    }
}

package dev.tidemark.surface.cli;

import dev.tidemark.Words;
import dev.tidemark.config.Config;
import dev.tidemark.config.Placeholders;
import dev.tidemark.job.init.Init;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Write a commented config/tidemark.yaml here. It never replaces a file.",
        footer = "%nExample: tidemark init --source 'postgresql://etl:{{env:PASSWORD}}@erp/erp'")
final class InitCommand extends BaseCommand {
    @Option(
            names = "--source",
            paramLabel = "URL",
            description = "A PostgreSQL, MariaDB or MySQL database. Each of its tables gets a load.")
    @Nullable
    String source;

    @Option(
            names = "--warehouse",
            paramLabel = "URL",
            description = "The PostgreSQL to fill. Default: a private one, beside the file.")
    @Nullable
    String warehouse;

    @Override
    public Integer call() {
        Surroundings around = surroundings();
        Path file = namedConfig().orElse(Config.DEFAULT_FILE);
        Init.Written written = new Init(
                        around.parts().dialects(),
                        new Placeholders(around.environment()),
                        new TerminalConsole(around.err(), false))
                .write(around.folder().resolve(file), Optional.ofNullable(source), Optional.ofNullable(warehouse));
        print(written, () -> text(written, file));
        return 0;
    }

    private String text(Init.Written written, Path file) {
        var text = new StringBuilder("Wrote %s: %s, %s and the job nightly.\n"
                .formatted(
                        file,
                        Words.count(written.windows(), "window load"),
                        Words.count(written.mirrors(), "mirror load")));
        written.leftOut().forEach(why -> text.append("Left out ").append(why).append('\n'));
        if (written.holdsPassword()) {
            text.append("It holds a password, so only you can read it. Before you share it, put {{env:NAME}} there.\n");
        }
        String option = cli().config == null ? "" : " --config " + file;
        return TerminalConsole.printable(text + "Next: tidemark check" + option + " && tidemark run nightly" + option);
    }
}

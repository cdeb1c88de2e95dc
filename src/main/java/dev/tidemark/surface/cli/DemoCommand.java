package dev.tidemark.surface.cli;

import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.config.Config;
import dev.tidemark.config.YamlFile;
import dev.tidemark.job.Setup;
import dev.tidemark.surface.Shell;
import dev.tidemark.surface.demo.Demo;
import dev.tidemark.surface.demo.Example;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Run the worked example for three nights, on sample data in a private PostgreSQL.",
        footer = "%nExample: tidemark demo")
final class DemoCommand extends SetupCommand {
    @Parameters(
            paramLabel = "FOLDER",
            arity = "0..1",
            description =
                    "Where to keep it. Default: Tidemark's own folder if you may write there, else tidemark-demo.")
    @Nullable
    Path folder;

    @Override
    YamlFile configFile() {
        return new YamlFile(
                Example.provide(root().resolve(Config.DEFAULT_FILE), place()),
                surroundings().environment());
    }

    private Path place() {
        Path here = surroundings().folder();
        Path named = cli().config;
        if (folder == null && named != null && Files.exists(here.resolve(named))) {
            return here.resolve(named);
        }
        if (named != null) {
            throw new Misuse("The demo writes its own configuration. To choose where: tidemark demo FOLDER");
        }
        Path chosen = folder != null ? folder : Files.isWritable(root()) ? root() : Path.of("tidemark-demo");
        return here.resolve(chosen).resolve(Config.DEFAULT_FILE).normalize();
    }

    @Override
    int call(Setup setup) {
        Path file = setup.config().file();
        var demo = new Demo(setup, surroundings().out(), words -> type(words, setup.config()));
        demo.play();
        boolean found = configPath().normalize().equals(file);
        demo.suggest(
                root().resolve("bin/tidemark"),
                surroundings().folder(),
                found ? "" : "export TIDEMARK_CONFIG=" + Shell.word(file.toString()));
        return 0;
    }

    /** A command's progress would only repeat its result, so it is shown only if the command fails. */
    private void type(List<String> words, Config config) {
        var progress = new StringWriter();
        if (runInside(words, config.file(), surroundings().out(), new PrintWriter(progress)) != 0) {
            throw new Failure(
                    progress + "The demo stopped. Run it again, or to start over, first delete " + config.home() + ".");
        }
    }
}

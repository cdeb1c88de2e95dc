package dev.tidemark.surface.http.page;

import dev.tidemark.config.Config;
import dev.tidemark.job.Setup;
import dev.tidemark.surface.Shell;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The commands that the page offers for copying. */
record Suggestions(Setup setup) {
    /**
     * A message may quote users' data, so what is lifted from its end has only characters that mean nothing to a
     * shell, and must name a job or a load.
     */
    private static final Pattern AT_END = Pattern.compile(
            "(?<=[:,] )tidemark ([a-z]+(?: [a-z]+)??) ([\\p{L}\\p{N}_-]++)((?: --?[a-z-]++| [\\p{L}\\p{N}_./][\\p{L}\\p{N}_:./+=-]*+){0,12})\\z");

    /** What a message says, and the command that it ends with. */
    record Advice(String message, String command) {}

    /** {@code tidemark} with those words, for this daemon's configuration. */
    String of(String words) {
        Path file = setup.config().file();
        return "tidemark " + words
                + (file.endsWith(Config.DEFAULT_FILE) ? "" : " --config " + Shell.word(file.toString()));
    }

    /** @param otherwise the words of the command for a message that names none; empty for none at all */
    Advice advice(String message, String otherwise) {
        Matcher command = AT_END.matcher(message);
        if (command.find() && namesSubject(command.group())) {
            return new Advice(
                    message.substring(0, command.start()).strip(),
                    of(command.group().substring("tidemark ".length())));
        }
        return new Advice(message, otherwise.isEmpty() ? "" : of(otherwise));
    }

    private boolean namesSubject(String command) {
        return Pattern.compile("[ .]").splitAsStream(command).skip(2).limit(2).anyMatch(setup::has);
    }
}

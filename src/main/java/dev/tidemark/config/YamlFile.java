package dev.tidemark.config;

import dev.tidemark.Misuse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A YAML file that a user wrote, and the environment that its {@code {{env:NAME}}} placeholders read. */
public record YamlFile(Path path, Map<String, String> environment) {
    private static final int MOST_BYTES = 2 << 20;

    /** Where YAML needs a blank: in an indentation, or after a key. */
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^[ -]*+(?:\\w++: *+)?\\u00a0");

    /** The file's one document, or nothing when it holds only blanks and comments. */
    public Optional<Value> read() {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                // An unquoted {{env:NAME}} has one, and Value can say what to do about it.
                .setAllowNonScalarKeys(true)
                .setMaxAliasesForCollections(Integer.MAX_VALUE)
                .build();
        try {
            String text = text();
            refuseInvisible(text);
            checkLimits(new Parse(settings).parseString(text));
            return new Compose(settings).composeString(text).map(node -> new Value(this, node));
        } catch (NoSuchFileException e) {
            throw fault(Optional.empty(), "there is no such file. Name one with --config, or write one: tidemark init");
        } catch (CharacterCodingException e) {
            throw fault(Optional.empty(), "the file is not UTF-8. Save it as UTF-8.");
        } catch (IOException e) {
            throw fault(Optional.empty(), "the file cannot be read: " + e);
        } catch (MarkedYamlEngineException e) {
            // The exception's own message quotes the line, and some problems a word: either may hold a password.
            String problem = e.getProblem().replaceFirst("(?s)(, but found:| !).*", "");
            throw fault(e.getProblemMark(), "this is not valid YAML: " + problem);
        } catch (NumberFormatException e) {
            throw fault(Optional.empty(), "this is not valid YAML: a \\U in double quotes names no character.");
        } catch (YamlEngineException e) {
            throw fault(Optional.empty(), "this is not valid YAML: " + e.getMessage());
        }
    }

    /** A pipe has no size to ask for. */
    private String text() throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw fault(Optional.empty(), "the file is larger than the limit of 2 MiB.");
            }
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        }
    }

    /** The parser would refuse the one without its line, and take the other for part of a word. */
    private void refuseInvisible(String text) {
        int control = IntStream.range(0, text.length())
                .filter(at -> !Character.isSurrogate(text.charAt(at)) && !StreamReader.isPrintable(text.charAt(at)))
                .findFirst()
                .orElse(-1);
        if (control >= 0) {
            throw fault(
                    text,
                    control,
                    "there is an invisible control character here. Delete it, and save the file as UTF-8.");
        }
        Matcher pasted = NO_BREAK_SPACE.matcher(text);
        if (pasted.find()) {
            throw fault(
                    text, pasted.end() - 1, "this is a no-break space, as pasted from a web page. Type a plain one.");
        }
    }

    private ConfigFault fault(String text, int at, String message) {
        int line = (int) text.chars().limit(at).filter(next -> next == '\n').count();
        int column = at - text.lastIndexOf('\n', at) - 1;
        return fault(Optional.of(new Mark("", 0, line, column, new int[0], 0)), message);
    }

    private void checkLimits(Iterable<Event> events) {
        var limits = new Limits();
        for (Event event : events) {
            try {
                limits.see(event);
            } catch (Misuse refusal) {
                throw fault(event.getStartMark(), String.valueOf(refusal.getMessage()));
            }
        }
    }

    ConfigFault fault(Optional<Mark> mark, String message) {
        String place = mark.map(at -> ":" + (at.getLine() + 1) + ":" + (at.getColumn() + 1))
                .orElse("");
        return new ConfigFault(path + place + ": " + message.replaceAll("\\p{Cc}", " "));
    }
}

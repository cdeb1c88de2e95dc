package dev.tidemark.load.file.csv;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import org.jspecify.annotations.Nullable;

/** A fault of the file itself, so that trying the same bytes again would not help. */
public final class BadFile extends Failure {
    private static final long serialVersionUID = 1L;

    public BadFile(String problem) {
        super(problem);
    }

    BadFile(long line, String problem) {
        this("line " + line + ": " + problem);
    }

    BadFile(long line, String column, @Nullable String value, String problem) {
        this("line " + line + ", column " + column + ", " + (value == null ? "no value" : "value " + shown(value))
                + ": " + problem);
    }

    /** A file's text on one line, with nothing in it that a terminal would act on. */
    static String shown(String text) {
        return printable(Words.quoted(text));
    }

    public static String printable(String text) {
        return text.replace("\r", "\\r").replace("\n", "\\n").replaceAll("[\\p{Cc}\\p{Cs}]", "\uFFFD");
    }
}

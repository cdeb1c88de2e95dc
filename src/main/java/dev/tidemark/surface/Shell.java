package dev.tidemark.surface;

/** Spells the commands that Tidemark offers for typing. */
public final class Shell {
    private Shell() {}

    /** The text as one word of a command line. Double quotes read better around SQL, but leave some characters live. */
    public static String word(String text) {
        if (text.matches("[\\p{L}\\p{N}_./:=-]+")) {
            return text;
        }
        return text.matches("[^\"$`!\\\\]*") ? '"' + text + '"' : "'" + text.replace("'", "'\\''") + "'";
    }
}

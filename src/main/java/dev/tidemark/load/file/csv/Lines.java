package dev.tidemark.load.file.csv;

/** Counts lines as an editor shows them. The parser would count CR CR LF as two. */
final class Lines {
    private long ends;
    private long pendingReturns;

    /** The number of the line on which a text ends. */
    static long in(CharSequence text) {
        var lines = new Lines();
        lines.pass(text);
        return lines.current();
    }

    void pass(CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '\r') {
                pendingReturns++;
            } else {
                ends += next == '\n' ? 1 : pendingReturns;
                pendingReturns = 0;
            }
        }
    }

    long current() {
        return 1 + ends + pendingReturns;
    }
}

package dev.tidemark.load.file.csv;

/** A value that cannot be loaded as it stands. Whoever catches it knows the line and the column. */
final class BadValue extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String problem;

    BadValue(String problem) {
        super(problem, null, false, false);
        this.problem = problem;
    }

    String problem() {
        return problem;
    }
}

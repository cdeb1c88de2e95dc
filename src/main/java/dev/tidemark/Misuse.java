package dev.tidemark;

/** Bad usage or configuration: nothing was tried, and trying again will not help. */
public class Misuse extends Failure {
    private static final long serialVersionUID = 1L;

    public Misuse(String message) {
        super(message);
    }

    @Override
    public int exitCode() {
        return 2;
    }
}

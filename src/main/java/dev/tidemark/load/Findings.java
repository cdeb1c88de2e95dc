package dev.tidemark.load;

/** Collects what {@code check} finds. Each message names the fault and its fix. */
public interface Findings {
    /** A run would fail, or give a wrong result. */
    void fault(String message);

    /** A run would work, but could work better. */
    void advice(String message);
}

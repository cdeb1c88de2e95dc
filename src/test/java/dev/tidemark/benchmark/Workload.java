package dev.tidemark.benchmark;

/** One named part of the benchmark. One that is not {@code usual} runs only when it is named. */
public record Workload(String name, boolean usual, Body body) {
    public interface Body {
        void run(Bench bench) throws Exception;
    }

    public static Workload of(String name, Body body) {
        return new Workload(name, true, body);
    }

    public static Workload optional(String name, Body body) {
        return new Workload(name, false, body);
    }
}

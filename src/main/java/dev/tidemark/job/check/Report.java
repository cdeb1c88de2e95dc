package dev.tidemark.job.check;

import dev.tidemark.load.Findings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** All that {@code check} has found, each once, in the order of finding. */
public final class Report {
    /** A fault or a piece of advice about a load, a job or a database. */
    public record Finding(String subject, String message) {}

    private final Set<Finding> faults = new LinkedHashSet<>();
    private final Set<Finding> advice = new LinkedHashSet<>();

    public Findings about(String subject) {
        return new Findings() {
            @Override
            public void fault(String message) {
                faults.add(new Finding(subject, message));
            }

            @Override
            public void advice(String message) {
                advice.add(new Finding(subject, message));
            }
        };
    }

    public List<Finding> faults() {
        return List.copyOf(faults);
    }

    public List<Finding> advice() {
        return List.copyOf(advice);
    }
}

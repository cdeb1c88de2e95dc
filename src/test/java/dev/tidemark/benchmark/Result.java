package dev.tidemark.benchmark;

import java.util.Locale;

/** One comparison: Tidemark's figure, a baseline's, and the goal. */
record Result(
        String workload,
        String what,
        Unit unit,
        double tidemark,
        String baseline,
        boolean imitation,
        double theirs,
        Goal goal) {

    enum Unit {
        SECONDS("%.2f s", "faster", "its time"),
        WAL("%.1f MB", "less WAL", "its WAL"),
        HEAP("%.1f MB", "less heap", "its heap"),
        COUNT("%.0f", "fewer", "as many");

        final String format;
        final String better;
        final String theirs;

        Unit(String format, String better, String theirs) {
            this.format = format;
            this.better = better;
            this.theirs = theirs;
        }

        String show(double amount) {
            return String.format(Locale.ROOT, format, amount);
        }
    }

    /** How many times better Tidemark did; under one when it did worse. */
    double advantage() {
        return theirs / tidemark;
    }

    boolean hasGoal() {
        return goal.sense() != Goal.Sense.NONE;
    }

    boolean met() {
        return advantage() >= goal.advantage();
    }

    /** The ratio, the same way round as the goal. */
    String ratio() {
        return goal.sense() == Goal.Sense.WITHIN || advantage() < 1
                ? String.format(Locale.ROOT, "%.2fx %s", 1 / advantage(), unit.theirs)
                : String.format(Locale.ROOT, "%.2fx %s", advantage(), unit.better);
    }

    String baselineLabel() {
        return imitation ? baseline + " (imitation)" : baseline;
    }
}

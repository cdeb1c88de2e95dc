package dev.tidemark.job;

import dev.tidemark.database.SqlText;
import dev.tidemark.load.Load;
import dev.tidemark.load.Task;
import java.util.List;
import java.util.stream.Stream;

/**
 * A step of a job.
 *
 * @param name unique within the job, and what {@code --resume} knows the step by
 * @param always whether it runs even after an earlier step has failed
 */
public record Step(String name, boolean always, Action action) {
    /** What a step does. */
    public sealed interface Action {}

    /** A task on a load. With several loads, all their pieces make one batch. */
    public record Work(List<Load> loads, Task task) implements Action {}

    public record Sql(SqlText statement) implements Action {}

    public record Parallel(List<Step> steps, int max) implements Action {}

    /** A route that the user wrote. */
    public record UserRoute(String uri) implements Action {}

    public static Step of(Load load, Task task) {
        return new Step(load.name(), false, new Work(List.of(load), task));
    }

    /** This step, or the steps inside it. */
    public Stream<Step> leaves() {
        return action instanceof Parallel parallel ? parallel.steps().stream().flatMap(Step::leaves) : Stream.of(this);
    }

    public Stream<Work> work() {
        return leaves().map(Step::action).filter(Work.class::isInstance).map(Work.class::cast);
    }
}

package dev.tidemark.benchmark;

import java.util.List;
import java.util.stream.Collectors;

/** The results as Markdown: those with a goal, then the others. */
final class Table {
    private Table() {}

    static String of(List<Result> results) {
        List<Result> goals = results.stream().filter(Result::hasGoal).toList();
        List<Result> others =
                results.stream().filter(result -> !result.hasGoal()).toList();
        StringBuilder text = new StringBuilder();
        if (!goals.isEmpty()) {
            text.append("### Goals: " + goals.stream().filter(Result::met).count() + " of " + goals.size() + " met\n\n")
                    .append("| workload | baseline | baseline took | Tidemark took | ratio | goal | |\n")
                    .append("| --- | --- | ---: | ---: | --- | --- | --- |\n")
                    .append(rows(goals));
        }
        if (!others.isEmpty()) {
            text.append("### Other shapes\n\n")
                    .append("| workload | baseline | baseline took | Tidemark took | ratio |\n")
                    .append("| --- | --- | ---: | ---: | --- |\n")
                    .append(rows(others));
        }
        if (results.stream().anyMatch(Result::imitation)) {
            text.append(
                    "An imitation is the benchmark's own code or SQL that follows a tool's method, not the tool.\n");
        }
        return text.toString();
    }

    private static String rows(List<Result> results) {
        return results.stream().map(Table::row).collect(Collectors.joining("\n", "", "\n\n"));
    }

    static String row(Result result) {
        String row = String.join(
                " | ",
                result.what(),
                result.baselineLabel(),
                result.unit().show(result.theirs()),
                result.unit().show(result.tidemark()),
                result.ratio());
        if (result.hasGoal()) {
            row += " | " + result.goal().describe(result.unit().better) + " | " + (result.met() ? "met" : "**missed**");
        }
        return "| " + row + " |";
    }
}

package dev.tidemark.benchmark;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The file of results, a JSON object a line. Each is added as it comes, so a run that is cut short keeps its work. */
record Results(Path file) {
    private static final ObjectMapper JSON = new ObjectMapper();

    void add(Result result) throws IOException {
        Files.writeString(file, JSON.writeValueAsString(result) + "\n", CREATE, APPEND);
    }

    /** Drops a workload's results, before it runs again. */
    void forget(String workload) throws IOException {
        List<Result> all = read();
        Files.writeString(file, "");
        for (Result result : all) {
            if (!result.workload().equals(workload)) {
                add(result);
            }
        }
    }

    List<Result> read() throws IOException {
        List<Result> results = new ArrayList<>();
        for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
            results.add(JSON.readValue(line, Result.class));
        }
        return results;
    }
}

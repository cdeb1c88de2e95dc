package dev.tidemark.load.runid;

import dev.tidemark.testing.Scenario;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;

/** A staging table {@code stage (tm_run_id, id, v)} that another tool fills, and the load {@code l} from it into {@code t}. */
abstract class StagingScenario extends Scenario {
    static final String SATELLITE = "write: satellite, key: [id]";
    static final String FULL = SATELLITE + ", extract: full";
    static final String HUB = "write: new-keys, key: [id]";
    static final String APPEND = "write: append";

    @BeforeEach
    void createStaging() {
        warehouse.execute("create table stage (tm_run_id bigint, id int, v text)");
    }

    void load(String keys) {
        configure("loads:\n  l: {kind: run-id, table: stage, target: t, " + keys + "}\n");
    }

    /** Stages rows written as {@code 1=A}. */
    void stage(long runId, String... rows) {
        warehouse.execute(Arrays.stream(rows)
                .map(row -> "(" + runId + ", " + row.replaceFirst("=", ", '") + "')")
                .collect(Collectors.joining(", ", "insert into stage (tm_run_id, id, v) values ", "")));
    }

    void stageKeys(long runId, int keys, String value) {
        warehouse.execute(
                "insert into stage select %d, n, '%s' from generate_series(1, %d) n".formatted(runId, value, keys));
    }

    Result run() {
        return tidemark("run", "l");
    }

    /** The target's rows as {@code 1=A@10}, and a deleted key as {@code 1 deleted@20}. */
    List<String> rows() {
        return rows("t");
    }

    List<String> rows(String table) {
        return warehouse.rows("""
                select id || case when (to_jsonb(t) ->> 'tm_deleted')::boolean then ' deleted' else '=' || coalesce(v, 'null') end
                    || '@' || tm_source_run_id
                from %s t order by id, tm_source_run_id, v collate "C"
                """.formatted(table));
    }
}

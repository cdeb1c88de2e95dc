package dev.tidemark.job.init;

import dev.tidemark.control.ControlSchema;
import dev.tidemark.database.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The text of a first configuration. */
final class Draft {
    private static final String JOB = "nightly";

    private static final String HEAD = """
            # Tidemark's configuration. Paths in it start from this folder, and {{env:NAME}} reads the environment.
            #
            #   tidemark check          finds what would make a run fail
            #   tidemark run nightly    loads now
            #   tidemark daemon         loads on schedule

            # The zone of schedules, snapshot dates and times typed without an offset, such as Europe/Berlin.
            zone: UTC

            # A libpq URI, a JDBC URL, or `embedded` for a private PostgreSQL in this folder.
            warehouse: %s

            """;

    private static final String SOURCE = """
            # Tidemark only reads here. If `timestamp` columns are not in the zone above, write {url: ..., zone: ...}.
            sources:
              %s: %s

            # A mirror compares the whole table on every run and writes the differences, deletes included.
            # A window reads only what was stamped since its last run, and keeps the rows that the source deletes.
            loads:
            """;

    private static final String JOBS = """
            jobs:
              %s:
                schedule: "0 2 * * *"
                steps:
                  - parallel:    # four at a time; one that fails does not stop the others
            """.formatted(JOB);

    private final Proposals proposals;
    private final Set<String> occupied;
    private final String source;
    private final boolean oneSchema;
    private final Names loadNames = new Names(List.of(JOB));
    private final Names schemaNames = new Names(List.of("tidemark", "information_schema"));
    private final Map<String, String> schemas = new HashMap<>();
    private final Map<String, Names> tableNames = new HashMap<>();

    private Draft(Proposals proposals, Set<String> occupied) {
        this.proposals = proposals;
        this.occupied = occupied;
        this.source = Names.plain(proposals.database());
        this.oneSchema = proposals.loads().stream()
                        .map(load -> String.valueOf(load.table().name().schema()))
                        .distinct()
                        .count()
                == 1;
    }

    static String starter(String warehouse) {
        return HEAD.formatted(Yaml.scalar(warehouse)) + ControlSchema.script(Draft.class, "starter.yaml");
    }

    /** @param occupied the warehouse's schemas that have tables: a load must not take over one of those unasked */
    static String of(String warehouse, String sourceUrl, Proposals proposals, Set<String> occupied) {
        return HEAD.formatted(Yaml.scalar(warehouse)) + new Draft(proposals, occupied).body(sourceUrl);
    }

    private String body(String sourceUrl) {
        var text = new StringBuilder(SOURCE.formatted(Yaml.scalar(source), Yaml.scalar(sourceUrl)));
        var jobs = new StringBuilder(JOBS);
        for (Proposal proposal : proposals.loads()) {
            TableName table = proposal.table().name();
            String name = Yaml.scalar(loadNames.take(prefix(table) + table.name()));
            text.append(load(name, proposal));
            jobs.append("          - ").append(name).append('\n');
        }
        proposals
                .leftOut()
                .forEach(why -> text.append(Yaml.comment(2, "Left out: " + why)).append('\n'));
        return text.append(jobs).toString();
    }

    private String load(String name, Proposal proposal) {
        return (proposal.reason().isEmpty() ? "" : Yaml.comment(2, proposal.reason()))
                + """
                  %s:
                    kind: %s
                    source: %s
                    %s
                    target: %s

                """.formatted(
                                name,
                                proposal.kind(),
                                Yaml.scalar(source),
                                String.join("\n    ", proposal.settings()),
                                target(proposal.table().name()));
    }

    /** Tells the tables of one schema from those of another, where there are several. */
    private String prefix(TableName table) {
        return oneSchema || "public".equals(table.schema()) ? "" : table.schema() + "_";
    }

    private String target(TableName table) {
        String schema = schemas.computeIfAbsent(
                Objects.requireNonNullElse(table.schema(), ""),
                unused -> schemaNames.take(source + "_" + prefix(table), free -> !occupied.contains(free)));
        return schema + "."
                + tableNames
                        .computeIfAbsent(schema, unused -> new Names(List.of()))
                        .take(table.name());
    }
}

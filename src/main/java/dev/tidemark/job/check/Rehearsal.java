package dev.tidemark.job.check;

import dev.tidemark.Words;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Inventory;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.job.Inspector;
import dev.tidemark.job.Job;
import dev.tidemark.job.Setup;
import dev.tidemark.job.Step;
import dev.tidemark.load.Claim;
import dev.tidemark.load.Findings;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Task;
import dev.tidemark.transfer.Conversion;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lets each kind check its loads, and tries all the SQL that will run in the warehouse, without running any. */
final class Rehearsal {
    /** A kind has reported a statement that failed and gone on, in a transaction that takes no more. */
    private static final String AFTER_A_FAULT = "25P02";

    /** Nothing writes these for a load that does not name them. */
    private static final String REQUIRED_COLUMNS = """
            select attname from pg_attribute
            where attrelid = to_regclass(?) and attnum > 0 and not attisdropped
              and attnotnull and not atthasdef and attidentity = '' and attname <> all (?::text[])
            order by attnum
            """;

    private final Setup setup;
    private final Session warehouse;
    private final Inspector inspector;
    private final Map<String, String> properties;
    private final Report report;
    private final StandIns standIns;
    private final Set<String> waiting;

    private Rehearsal(
            Setup setup,
            Session warehouse,
            Inspector inspector,
            List<Load> loads,
            Map<String, String> properties,
            Report report) {
        this.setup = setup;
        this.warehouse = warehouse;
        this.inspector = inspector;
        this.properties = properties;
        this.report = report;
        this.waiting = loads.stream().map(Load::name).collect(Collectors.toCollection(HashSet::new));
        this.standIns = new StandIns(setup, warehouse, this::check);
    }

    /** The session must be in a transaction, and the loads' sources and targets within reach. */
    static void run(Setup setup, Session warehouse, List<Load> loads, Map<String, String> properties, Report report) {
        try (var inspector = new Inspector(setup, warehouse)) {
            var rehearsal = new Rehearsal(setup, warehouse, inspector, loads, properties, report);
            loads.forEach(rehearsal::check);
            loads.forEach(rehearsal::parseChecks);
            setup.jobs().values().forEach(rehearsal::parseSteps);
        }
    }

    private void check(Load load) {
        if (!waiting.remove(load.name())) {
            return;
        }
        Findings findings = report.about(load.name());
        List<Reads> reads = load.definition().source().isEmpty() ? Reads.of(load, setup.config()) : List.of();
        var source = new PostgresSource(warehouse);
        StandIns.Outcome outcome = standIns.attempt(() -> inspector.look(load, run -> {
            run.enterZone();
            Claim.keep(run);
            reads.forEach(read -> read.check(source, properties, findings));
            checkKind(load, run, findings);
            return run;
        }));
        String sql = reads.stream().map(read -> read.sql(source, properties)).collect(Collectors.joining("\n"));
        conclude(outcome, "", sql, findings);
        outcome.makers().forEach(maker -> checkOrder(load, maker));
    }

    private void checkKind(Load load, LoadRun run, Findings findings) {
        try {
            load.check(run, findings);
        } finally {
            standIns.learn(run.inspected());
        }
        run.inspected().stream().distinct().forEach(design -> checkFit(design, run.inspect(design), findings));
    }

    /** Whether a table that exists can take the load's rows at all. */
    private void checkFit(TargetDesign design, Target target, Findings findings) {
        for (String column :
                warehouse.list(REQUIRED_COLUMNS, row -> row.text(1), target.sql(), Column.names(design.columns()))) {
            findings.fault(("the column %s of %s takes no NULL, and the load has no value for it. Give it a default,"
                            + " or run: alter table %s alter column %1$s drop not null;")
                    .formatted(Quote.name(column), target.name(), target.sql()));
        }
        for (Column column : target.columns()) {
            Conversion conversion = Conversion.of(target, List.of(column));
            String type = column.onWire().type();
            if (!target.takesAsIs(List.of(column))
                    && standIns.undone(() ->
                                    conversion.refuseLoss("(select null::" + type + " as " + column.sql() + ") s"))
                            .isPresent()) {
                findings.fault(("the column %s of %s is %s, which cannot take the source's %s. Change its type, or"
                                + " convert it in a 'query'.")
                        .formatted(
                                column.sql(),
                                target.name(),
                                target.stored(List.of(column)).get(0).type(),
                                type));
            }
        }
    }

    /** A job that runs a load before the one that makes its table would fail there every night, and never reach that one. */
    private void checkOrder(Load reader, Load maker) {
        for (Job job : setup.jobs().values()) {
            int reads = position(job, reader);
            if (reads >= 0 && !reader.equals(maker) && position(job, maker) >= reads) {
                report.about(job.name())
                        .fault(
                                "%s reads a table that %s will create, and does not come after it. Put %2$s in an earlier step."
                                        .formatted(reader.name(), maker.name()));
            }
        }
    }

    private static int position(Job job, Load load) {
        return IntStream.range(0, job.steps().size())
                .filter(at -> job.steps()
                        .get(at)
                        .work()
                        .anyMatch(work -> work.task().verb().equals(Task.RUN)
                                && work.loads().contains(load)))
                .findFirst()
                .orElse(-1);
    }

    private void parseChecks(Load load) {
        load.definition().checks().forEach((name, query) -> {
            String sql = query.with(properties);
            conclude(
                    standIns.attempt(() -> Catalog.describe(warehouse, sql)),
                    "the check " + Words.quoted(name) + ": ",
                    sql,
                    report.about(load.name()));
        });
    }

    /** A step may make what a later one uses, so from the first that has no plan to ask for, the rest cannot be tried. */
    private void parseSteps(Job job) {
        for (Step step : job.steps().stream().flatMap(Step::leaves).toList()) {
            if (step.action() instanceof Step.Sql statement) {
                String sql = statement.statement().with(properties);
                if (!sql.matches("(?is)(select|with|insert|update|delete|merge)\\b.*")) {
                    return;
                }
                conclude(
                        standIns.attempt(() -> warehouse.execute("explain " + sql)),
                        "the step " + Words.quoted(step.name()) + ": ",
                        sql,
                        report.about(job.name()));
            }
        }
    }

    private void conclude(StandIns.Outcome outcome, String part, String sql, Findings findings) {
        Inventory inventory = setup.databases().warehouse().dialect().inventory(warehouse);
        outcome.awaited()
                .ifPresent(maker -> findings.advice(
                        part + "it reads what " + maker.name() + " will create. Check again when that has run."));
        outcome.failure()
                .filter(failure -> !(failure instanceof DatabaseFailure refused
                        && refused.state().equals(AFTER_A_FAULT)))
                .ifPresent(failure -> findings.fault(part + Fixes.of(failure, inventory, sql, standIns.unmade())));
    }
}

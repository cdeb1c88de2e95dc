package dev.tidemark.load;

import dev.tidemark.Failure;
import dev.tidemark.control.Event;
import dev.tidemark.control.Events;
import dev.tidemark.control.Overrides;
import dev.tidemark.database.Database;
import dev.tidemark.database.PostgresSource;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.Source;
import dev.tidemark.transfer.ShrinkGuard;
import dev.tidemark.transfer.Target;
import dev.tidemark.transfer.TargetDesign;
import dev.tidemark.transfer.TargetSite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One attempt at one load: all that a kind needs from the world around it. */
public final class LoadRun {
    private static final int MOST_CHECK_ROWS = 3;

    private final RunContext context;
    private final Load load;
    private final Session warehouse;
    private final String step;
    private final Consumer<Object> reports;
    private final List<Session> borrowed = new ArrayList<>();
    private final List<Target> prepared = new ArrayList<>();
    private final List<TargetDesign> inspected = new ArrayList<>();
    private final List<String> saidOnCommit = new ArrayList<>();
    private @Nullable Source source;

    public LoadRun(RunContext context, Load load, Session warehouse, String step, Consumer<Object> reports) {
        this.context = context;
        this.load = load;
        this.warehouse = warehouse;
        this.step = step;
        this.reports = reports;
    }

    public RunContext context() {
        return context;
    }

    public Load load() {
        return load;
    }

    public boolean isPreview() {
        return context.isPreview();
    }

    public Instant now() {
        return context.clock().instant();
    }

    /** The same for every attempt at this step of this run, whether retried or resumed, and for nothing else. */
    public String attemptKey() {
        return context.firstAttempt() + "/" + step;
    }

    /** The session that holds the load's lock and commits its batches. */
    public Session warehouse() {
        return warehouse;
    }

    /** The load's source, or the warehouse if it names none. */
    public Database sourceDatabase() {
        return load.definition().source().orElse(context.warehouse());
    }

    /** A read-only connection to the source. Without a source it is the warehouse session, and rows stay in the server. */
    public Source source() {
        if (source == null) {
            source = load.definition()
                    .source()
                    .map(database -> database.dialect().source(connect(database, true)))
                    .orElseGet(() -> new PostgresSource(warehouse));
        }
        return source;
    }

    /**
     * Makes every further read of {@link #source} see one moment, until this attempt ends. False when the source is
     * the warehouse session, whose batches come and go.
     */
    public boolean holdSnapshot() {
        Session session = source().session();
        if (session != warehouse && !session.inTransaction()) {
            source().holdSnapshot();
        }
        return session != warehouse;
    }

    /** One more connection, which is rolled back and taken away when this attempt ends. */
    public synchronized Session connect(Database database, boolean readOnly) {
        Session session = context.connections().take(database, readOnly);
        borrowed.add(session);
        return session;
    }

    public Map<String, String> properties() {
        return context.properties();
    }

    /** The setting that overrides this key of the load, if there is one. */
    public <T> Optional<T> setting(Tunable<T> tunable) {
        return Optional.ofNullable(context.settings().get(load.name() + "." + tunable.name()))
                .map(tunable::parse);
    }

    /** The job's override for this load. */
    public Optional<Overrides.Waiting> override() {
        return context.overrides().stream()
                .filter(override -> override.step().equals(load.name()))
                .findFirst();
    }

    public boolean allowsShrink() {
        return context.allowShrink() || load.definition().allowShrink();
    }

    public ShrinkGuard shrinkGuard(String work, String place) {
        return new ShrinkGuard(work, place, allowsShrink());
    }

    /** Creates the target or brings it in line, committing on its own. In a preview it only {@link #inspect}s. */
    public Target prepare(TargetDesign design) {
        if (isPreview()) {
            return inspect(design);
        }
        Target target = Target.prepare(site(), design);
        prepared.add(target);
        sayCommitted();
        return target;
    }

    public Target inspect(TargetDesign design) {
        inspected.add(design);
        return Target.inspect(site(), design);
    }

    /** The tables that the load has asked for so far, without making them. */
    public List<TargetDesign> inspected() {
        return List.copyOf(inspected);
    }

    private TargetSite site() {
        return new TargetSite(
                warehouse,
                load.name(),
                load.definition().newColumns(),
                context.console(),
                message -> event(Event.SCHEMA_CHANGED, message, Map.of()));
    }

    /** Does work that needs temporary tables, and rolls it back. */
    public <T> T scratch(Supplier<T> work) {
        if (warehouse.inTransaction()) {
            return work.get();
        }
        warehouse.begin();
        try {
            return work.get();
        } finally {
            warehouse.rollback();
        }
    }

    /** Logs an event, with the batch if one is open. The message follows the load's name: lower case, full stop. */
    public void event(Event event, String message, Map<String, ?> detail) {
        if (isPreview()) {
            return;
        }
        new Events(warehouse).log(event, now(), context.job(), load.name(), message, detail);
        saidOnCommit.add(event.isRoutine() ? message : event.level() + ": " + message);
        if (!warehouse.inTransaction()) {
            sayCommitted();
        }
    }

    /** Tells whoever is watching, without a record. */
    public void say(String message) {
        context.console().line(load.name() + ": " + message);
    }

    /** Adds a result to what the command prints: text, or a record that has a {@code toString} for people. */
    public void report(Object result) {
        reports.accept(result);
    }

    /** Makes the warehouse session read and write local times as the source's does. */
    public void enterZone() {
        warehouse.execute(
                "set timezone = " + Quote.literal(sourceDatabase().zone().getId()));
    }

    /** Runs the load's checks, inside the batch. */
    public void runChecks() {
        load.definition().checks().forEach((name, sql) -> {
            List<String> rows = warehouse.list(
                    "select left(tm_rows::text, 200) from (%s) tm_rows limit %d"
                            .formatted(sql.with(properties()), MOST_CHECK_ROWS + 1),
                    row -> row.text(1));
            if (!rows.isEmpty()) {
                String more = rows.size() > MOST_CHECK_ROWS ? " and more" : "";
                throw new CheckFailure(
                        name, String.join(", ", rows.subList(0, Math.min(rows.size(), MOST_CHECK_ROWS))) + more);
            }
        });
    }

    public void committed() {
        sayCommitted();
        prepared.forEach(Target::declareKey);
    }

    public void rolledBack(Failure failure) {
        saidOnCommit.clear();
        if (failure instanceof CheckFailure check) {
            new Events(warehouse)
                    .log(
                            Event.CHECK_FAILED,
                            now(),
                            context.job(),
                            load.name(),
                            String.valueOf(check.getMessage()),
                            Map.of("check", check.name()));
        }
    }

    private void sayCommitted() {
        saidOnCommit.forEach(this::say);
        saidOnCommit.clear();
    }

    /** Hands back the connections of this attempt. After a fault they are closed, since their state is unknown. */
    public synchronized void end(boolean sound) {
        borrowed.forEach(sound ? context.connections()::giveBack : Session::abort);
        borrowed.clear();
    }
}

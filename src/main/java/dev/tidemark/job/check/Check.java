package dev.tidemark.job.check;

import dev.tidemark.Failure;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.control.ControlSchema;
import dev.tidemark.control.Settings;
import dev.tidemark.database.Database;
import dev.tidemark.database.Session;
import dev.tidemark.database.Source;
import dev.tidemark.database.TableName;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Findings;
import dev.tidemark.load.Load;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Goes through a configuration's databases, loads and jobs. No fault hides another that can be seen without it. */
public final class Check {
    private final Setup setup;
    private final Report report = new Report();
    private final Map<Database, Session> sources = new HashMap<>();
    private final Map<String, String> properties;

    private Check(Setup setup) {
        this.setup = setup;
        this.properties = new HashMap<>(setup.config().properties());
    }

    public static Report of(Setup setup) {
        var check = new Check(setup);
        Optional<Session> warehouse = check.connect(setup.databases().warehouse(), false);
        try {
            for (Database source : setup.databases().sources().values()) {
                check.connect(source, true).ifPresent(session -> check.sources.put(source, session));
            }
            check.run(warehouse);
            return check.report;
        } finally {
            warehouse.ifPresent(Session::close);
            check.sources.values().forEach(Session::close);
        }
    }

    private Optional<Session> connect(Database database, boolean readOnly) {
        try {
            return Optional.of(database.connect(readOnly, statement -> {}));
        } catch (ConfigFault reported) {
            return Optional.empty();
        } catch (Failure failure) {
            report.about(database.name()).fault(String.valueOf(failure.getMessage()));
            return Optional.empty();
        }
    }

    private void run(Optional<Session> warehouse) {
        Optional<Session> usable = warehouse.filter(this::enter);
        List<Load> reachable = new ArrayList<>();
        for (Load load : setup.loads().values()) {
            Findings findings = report.about(load.name());
            boolean open = load.definition()
                    .source()
                    .map(source -> checkSource(load, source))
                    .orElse(true);
            for (TableName target : load.targets()) {
                open &= warehouse.isPresent()
                        && new Rights(warehouse.get()).checkTarget(target, load.writes(), findings);
            }
            if (open) {
                reachable.add(load);
            }
        }
        usable.ifPresent(session -> Rehearsal.run(setup, session, reachable, properties, report));
        if (usable.isEmpty() && !setup.loads().isEmpty()) {
            report.about("warehouse")
                    .advice("the loads' targets and checks were not tried. Check again when it is mended.");
        }
    }

    /** Opens the transaction that the rest is done in. It is never committed, so not even Tidemark's own tables stay. */
    private boolean enter(Session warehouse) {
        Findings findings = report.about("warehouse");
        if (!new Rights(warehouse).checkDatabase(findings)) {
            return false;
        }
        try {
            warehouse.begin();
            ControlSchema.migrate(warehouse);
            properties.replaceAll(new Settings(warehouse).values()::getOrDefault);
            return true;
        } catch (Failure failure) {
            warehouse.rollback();
            findings.fault(String.valueOf(failure.getMessage()));
            return false;
        }
    }

    /** Whether all that the load reads from another database can be read. */
    private boolean checkSource(Load load, Database database) {
        Session session = sources.get(database);
        if (session == null) {
            return false;
        }
        Source source = database.dialect().source(session);
        Findings findings = report.about(load.name());
        boolean readable = true;
        for (Reads reads : Reads.of(load, setup.config())) {
            try {
                reads.check(source, properties, findings);
            } catch (Failure failure) {
                findings.fault(Fixes.of(
                        failure, database.dialect().inventory(session), reads.sql(source, properties), List.of()));
                readable = false;
            }
        }
        return readable;
    }
}

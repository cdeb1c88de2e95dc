package dev.tidemark.load;

import dev.tidemark.Failure;
import dev.tidemark.database.Database;
import dev.tidemark.database.TableName;
import java.util.Optional;

/**
 * A load's hold on its targets against the loads of other configuration files; within one file, its reader refuses
 * two. A load that was edited or renamed keeps its file, and one whose file has moved keeps its name and its source.
 * Any other is a rival.
 */
public record Claim(String load, String source, String config) {
    private static Claim of(LoadRun run) {
        Load load = run.load();
        return new Claim(
                // Loads that can share a target claim it as one.
                load.sharesTargets() ? "a " + load.definition().kind() + " load" : "the load " + load.name(),
                load.definition()
                        .source()
                        .filter(unused -> !load.sharesTargets())
                        .map(Database::identity)
                        .orElse(""),
                run.context().config().file().toString());
    }

    /** Stops if a rival holds a target, and takes those that are free. In a preview it writes nothing. */
    public static void keep(LoadRun run) {
        Claim own = of(run);
        for (TableName target : run.load().targets()) {
            Optional<Claim> held = run.warehouse()
                    .first(
                            "select load, source, config from tidemark.claim where target = ? and exists (select from"
                                    + " pg_class join pg_namespace n on n.oid = relnamespace where nspname = ? and relname = ?)",
                            row -> new Claim(row.text(1), row.text(2), row.text(3)),
                            target.toString(),
                            target.schema(),
                            target.name());
            held.filter(own::rivals).ifPresent(rival -> {
                throw new Failure(("%s is filled by %s of %s, and each could delete or overwrite the other's rows."
                                + " Nothing was changed. Give this load another target or, if it replaces that one: tidemark reset %s")
                        .formatted(target, rival.load, rival.config, run.load().name()));
            });
            if (!run.isPreview() && !held.equals(Optional.of(own))) {
                own.save(run, target);
            }
        }
    }

    /** Takes the load's targets from whoever holds them. */
    public static void seize(LoadRun run) {
        run.load().targets().forEach(target -> of(run).save(run, target));
    }

    private boolean rivals(Claim other) {
        return !config.equals(other.config) && !(load.equals(other.load) && source.equals(other.source));
    }

    private void save(LoadRun run, TableName target) {
        run.warehouse().execute("""
                insert into tidemark.claim (target, load, source, config) values (?, ?, ?, ?)
                on conflict (target) do update set load = excluded.load, source = excluded.source, config = excluded.config
                """, target.toString(), load, source, config);
    }
}

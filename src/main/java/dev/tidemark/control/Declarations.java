package dev.tidemark.control;

import dev.tidemark.Misuse;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/** Tells the warehouse which jobs and settings a configuration has, so that its SQL functions can refuse others. */
public final class Declarations {
    private static final String INVALID_PARAMETER = "22023";

    private Declarations() {}

    public record Declaration(String kind, String name, List<String> detail) {
        public static Declaration job(String name, List<String> windowLoads) {
            return new Declaration("job", name, windowLoads);
        }

        public static Declaration setting(String name, String pattern, String example) {
            return new Declaration("setting", name, List.of(pattern, example));
        }
    }

    /** Writes only when the file has changed, and leaves alone what other files that share the warehouse declare. */
    public static void publish(Session warehouse, String config, List<Declaration> declared) {
        Set<Declaration> known = new HashSet<>(warehouse.list(
                "select kind, name, detail from tidemark.declaration where config = ?",
                row -> new Declaration(row.text(1), row.text(2), row.texts(3)),
                config));
        if (known.equals(new HashSet<>(declared))) {
            return;
        }
        warehouse.transaction(() -> {
            warehouse.execute("lock table tidemark.declaration in share row exclusive mode");
            warehouse.execute("delete from tidemark.declaration where config = ?", config);
            for (Declaration one : declared) {
                warehouse.execute("""
                        insert into tidemark.declaration (config, kind, name, detail) values (?, ?, ?, ?)
                        on conflict (kind, name) do update set config = excluded.config, detail = excluded.detail
                        """, config, one.kind(), one.name(), one.detail());
            }
        });
    }

    /** Calls one of those functions; what it refuses is bad usage. */
    static long refusing(LongSupplier call) {
        try {
            return call.getAsLong();
        } catch (DatabaseFailure failure) {
            throw failure.state().equals(INVALID_PARAMETER) ? new Misuse(failure.reason()) : failure;
        }
    }
}

package dev.tidemark.control;

import dev.tidemark.database.Session;
import java.util.function.Consumer;

/**
 * Advisory locks by name. Each is held by the session that commits the work it guards, so losing the lock and losing
 * the power to commit are one event, and nothing is left to clear after a crash.
 */
public final class Locks {
    private static final String KEY = "1953328386, hashtext(?)";

    private Locks() {}

    /** Takes the lock. If it must wait, it first tells {@code waiting} who holds it. */
    public static void take(Session warehouse, String name, Consumer<String> waiting) {
        if (tryTake(warehouse, name)) {
            return;
        }
        warehouse.first("""
                        select a.application_name from pg_locks l join pg_stat_activity a using (pid)
                        where l.locktype = 'advisory' and l.granted and a.datname = current_database()
                          and (l.classid, l.objid) = (%s::oid) and l.objsubid = 2
                        """.formatted(KEY), row -> row.text(1), name).ifPresent(waiting);
        warehouse.execute("select pg_advisory_lock(" + KEY + ")", name);
    }

    /** Takes the lock if it is free. */
    public static boolean tryTake(Session warehouse, String name) {
        return warehouse.test("select pg_try_advisory_lock(" + KEY + ")", name);
    }

    /** Sets what those who wait for this session's locks are told. */
    public static void introduce(Session warehouse, String holder) {
        warehouse.execute("select set_config('application_name', ?, false)", holder);
    }

    public static void release(Session warehouse, String name) {
        if (warehouse.isOpen()) {
            warehouse.execute("select pg_advisory_unlock(" + KEY + ")", name);
        }
    }

    public static void releaseAll(Session warehouse) {
        warehouse.execute("select pg_advisory_unlock_all()");
    }
}

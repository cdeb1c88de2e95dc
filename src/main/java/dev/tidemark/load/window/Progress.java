package dev.tidemark.load.window;

import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.Target;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code tidemark.mark}.
 *
 * @param start where an initial reload or override began
 * @param caughtUp whether a read from the start has reached the end
 */
record Progress(
        String fingerprint,
        TimeAxis.Type type,
        @Nullable LocalDateTime start,
        @Nullable LocalDateTime mark,
        boolean caughtUp,
        Pending pending,
        @Nullable Instant auditedAt,
        @Nullable LocalDateTime auditFrom) {

    /** The next mark, which is safe once these transactions have ended. */
    record Pending(
            @Nullable LocalDateTime mark,
            List<String> waitsFor,
            @Nullable String heldBy) {
        static final Pending NONE = new Pending(null, List.of(), null);
    }

    /** Progress as saved, and whether its target is still the table, with rows, that it was saved for. */
    record Saved(Progress progress, boolean targetLost) {}

    static Progress fresh(String fingerprint, TimeAxis.Type type) {
        return new Progress(fingerprint, type, null, null, false, Pending.NONE, null, null);
    }

    Progress startingAt(@Nullable LocalDateTime from) {
        return new Progress(fingerprint, type, from, mark, caughtUp, pending, auditedAt, auditFrom);
    }

    /** A mark only ever moves forward. */
    Progress readTo(@Nullable LocalDateTime reached, boolean end, Pending next) {
        LocalDateTime newest = reached == null || (mark != null && mark.isAfter(reached)) ? mark : reached;
        return new Progress(fingerprint, type, start, newest, caughtUp || end, next, auditedAt, auditFrom);
    }

    Progress audited(Instant at, @Nullable LocalDateTime nextFrom) {
        return new Progress(fingerprint, type, start, mark, caughtUp, pending, at, nextFrom);
    }

    static Optional<Saved> find(Session warehouse, String load, TableName target) {
        record Found(Progress progress, boolean sameTable, boolean hadRows) {}
        return warehouse
                .first(
                        """
                        select fingerprint, time_type, start, mark, caught_up, next_mark, waits_for, held_by, audited_at,
                            audit_from, relation = to_regclass(?), had_rows
                        from tidemark.mark where load = ?
                        """,
                        row -> new Found(
                                new Progress(
                                        row.text(1),
                                        TimeAxis.Type.valueOf(row.text(2)),
                                        row.orNull(3, LocalDateTime.class),
                                        row.orNull(4, LocalDateTime.class),
                                        row.flag(5),
                                        new Pending(
                                                row.orNull(6, LocalDateTime.class), row.texts(7), row.textOrNull(8)),
                                        row.instantOrNull(9),
                                        row.orNull(10, LocalDateTime.class)),
                                row.flag(11),
                                row.flag(12)),
                        target.sql(),
                        load)
                .map(found -> new Saved(
                        found.progress(),
                        !found.sameTable() || (found.hadRows() && Target.isEmpty(warehouse, target))));
    }

    /** Call it in the batch whose rows it describes, after they are written. */
    void save(Session warehouse, String load, TableName target) {
        forget(warehouse, load);
        warehouse.execute(
                """
                insert into tidemark.mark (load, fingerprint, time_type, relation, start, mark, caught_up, had_rows,
                    next_mark, waits_for, held_by, audited_at, audit_from)
                values (?, ?, ?, ?::regclass, ?, ?, ?, exists (select from %s), ?, ?, ?, ?, ?)
                """.formatted(target.sql()),
                load,
                fingerprint,
                type.name(),
                target.sql(),
                start,
                mark,
                caughtUp,
                pending.mark(),
                pending.waitsFor(),
                pending.heldBy(),
                auditedAt,
                auditFrom);
    }

    static void forget(Session warehouse, String load) {
        warehouse.execute("delete from tidemark.mark where load = ?", load);
    }
}

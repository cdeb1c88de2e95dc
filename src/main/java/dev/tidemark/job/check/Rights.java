package dev.tidemark.job.check;

import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Findings;
import dev.tidemark.transfer.Writes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the warehouse's role lacks. It asks only the catalogue, so it needs no right itself. */
record Rights(Session warehouse) {
    private static final String DATABASE = """
            select quote_ident(current_user), quote_ident(current_database()),
                pg_is_in_recovery() or current_setting('transaction_read_only')::boolean,
                has_database_privilege(current_database(), 'temporary'),
                n.oid is null and not has_database_privilege(current_database(), 'create'),
                not has_schema_privilege(n.oid, 'usage') or not (has_schema_privilege(n.oid, 'create') or c.oid is not null)
                    or exists (select from pg_class where relnamespace = n.oid and relkind = 'r'
                        and not has_table_privilege(oid, 'insert')),
                (select quote_ident(pg_get_userbyid(coalesce(c.relowner, n.nspowner))))
            from (select) one left join pg_namespace n on n.nspname = 'tidemark'
            left join pg_class c on c.relnamespace = n.oid and c.relname = 'version'
            """;

    private static final String TARGET = """
            select quote_ident(current_user), quote_ident(t.schema), format('%I.%I', t.schema, t.name),
                n.oid is null, has_database_privilege(current_database(), 'create'),
                has_schema_privilege(n.oid, 'usage'), has_schema_privilege(n.oid, 'create'), c.oid is not null,
                array(select wanted from unnest(array['select', 'insert', 'update', 'delete']) wanted
                    where c.relkind in ('r', 'p') and not has_table_privilege(c.oid, wanted)),
                row_security_active(c.oid)
            from (values (?::text, ?::text)) t (schema, name)
            left join pg_namespace n on n.nspname = t.schema
            left join pg_class c on c.relnamespace = n.oid and c.relname = t.name
            """;

    /** False when Tidemark cannot keep its own tables here. */
    boolean checkDatabase(Findings findings) {
        return warehouse.one(DATABASE, row -> {
            String role = row.text(1);
            if (row.flag(3)) {
                findings.fault("it is read-only. Name the primary server, and a role that may write.");
                return false;
            }
            if (!row.flag(4)) {
                findings.fault(lacks(
                        role, "make temporary tables", "grant temporary on database " + row.text(2) + " to " + role));
            }
            if (row.flag(5)) {
                findings.fault(
                        lacks(role, "create Tidemark's own schema", "create schema tidemark authorization " + role));
            } else if (row.flag(6)) {
                findings.fault(lacks(
                        role,
                        "write in the schema tidemark, which belongs to " + row.text(7),
                        "grant usage, create on"
                                + " schema tidemark to %1$s; grant all on all tables in schema tidemark to %1$s; grant all on all sequences in schema tidemark to %1$s"
                                        .formatted(role)));
            }
            return !row.flag(5) && !row.flag(6);
        });
    }

    /** False when the role can neither read the table nor make it. */
    boolean checkTarget(TableName target, Writes writes, Findings findings) {
        return warehouse.one(
                TARGET,
                row -> {
                    String role = row.text(1);
                    String schema = row.text(2);
                    boolean exists = row.flag(8);
                    Optional<String> way = Optional.empty();
                    if (row.flag(4) && !row.flag(5)) {
                        way = Optional.of("create schema " + schema + " authorization " + role);
                    } else if (!row.flag(4) && !(row.flag(6) && (exists || row.flag(7)))) {
                        way = Optional.of(
                                "grant usage" + (exists ? "" : ", create") + " on schema " + schema + " to " + role);
                    }
                    way.ifPresent(fix -> findings.fault(lacks(role, (exists ? "reach " : "create ") + target, fix)));
                    if (row.flag(10)) {
                        findings.fault(lacks(role, "see every row of " + target, "alter role " + role + " bypassrls"));
                    }
                    checkTable(role, row.text(3), row.texts(9), writes, findings);
                    return way.isEmpty() && !row.flag(10) && !row.texts(9).contains("select");
                },
                target.schema(),
                target.name());
    }

    private static void checkTable(String role, String table, List<String> missing, Writes writes, Findings findings) {
        List<String> needed = new ArrayList<>(missing);
        needed.removeAll(
                switch (writes) {
                    case INSERT -> List.of("update", "delete");
                    case UPSERT -> List.of("delete");
                    case ALL -> List.<String>of();
                });
        String rights = String.join(", ", missing);
        String lack = role + " lacks " + rights + " on " + table;
        String fix = ". In the warehouse, run: grant " + rights + " on " + table + " to " + role + ";";
        if (!needed.isEmpty()) {
            findings.fault(lack + fix);
        } else if (!missing.isEmpty()) {
            findings.advice(lack + ", which it needs to correct rows that are loaded, as in a reload" + fix);
        }
    }

    private static String lacks(String role, String work, String fix) {
        return role + " may not " + work + ". In the warehouse, run: " + fix + ";";
    }
}

package dev.tidemark.database;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Looks through a PostgreSQL database's catalogue. */
record PostgresInventory(Session session) implements Inventory {
    private static final String INSUFFICIENT_PRIVILEGE = "42501";

    /** A read of a parent gives its heirs' rows too, so only an heir with more columns is a table of its own. */
    private static final String TABLES = """
            with columns as (
                select attrelid, array_agg(attname::text order by attnum) as names
                from pg_attribute where attnum > 0 and not attisdropped group by attrelid)
            select n.nspname, c.relname, own.names
            from pg_class c join pg_namespace n on n.oid = c.relnamespace join columns own on own.attrelid = c.oid
            where c.relkind in ('r', 'p') and n.nspname !~ '^(pg_.*|information_schema|tidemark|tidemark_.*_[0-9a-f]{6,})$'
              and not exists (select from pg_depend
                  where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
              and not exists (select from pg_inherits join columns parent on parent.attrelid = inhparent
                  where inhrelid = c.oid and own.names <@ parent.names)
            order by n.nspname, c.relname
            """;

    /** By OID, since a name cannot be looked up in a schema that the role may not use. */
    private static final String OID = "(select c.oid from pg_class c join pg_namespace n on n.oid = c.relnamespace"
            + " where n.nspname = ? and c.relname = ?)";

    private static final String TIMES = """
            select a.attname, coalesce(pg_get_expr(d.adbin, d.adrelid), '')
            from pg_attribute a left join pg_attrdef d on (d.adrelid, d.adnum) = (a.attrelid, a.attnum)
            where a.attrelid = %s and not a.attisdropped and a.atttypid in ('timestamptz'::regtype, 'timestamp'::regtype)
            order by a.attnum
            """.formatted(OID);

    /** Those that run before each row, whichever columns are written, and that no partition has disabled. */
    private static final String TRIGGERS = """
            select t.tgname, t.tgtype & 4 > 0, t.tgtype & 16 > 0, p.proname, p.prosrc, encode(t.tgargs, 'escape'),
                coalesce(substring(pg_get_triggerdef(t.oid) from ' WHEN (.*) EXECUTE '), '')
            from pg_trigger t join pg_proc p on p.oid = t.tgfoid
            where t.tgrelid = %s and t.tgtype & 3 = 3 and t.tgenabled in ('O', 'A') and t.tgattr::text = ''
              and not exists (select from pg_partition_tree(t.tgrelid) part join pg_trigger copy on copy.tgrelid = part.relid
                  where copy.tgname = t.tgname and copy.tgenabled not in ('O', 'A'))
            order by t.tgname
            """.formatted(OID);

    private static final String DENIED = """
            select n.nspname, c.relname, pg_table_is_visible(c.oid), array_remove(array[
                case when not has_schema_privilege(n.oid, 'usage')
                    then format('grant usage on schema %I to %I;', n.nspname, current_user) end,
                case when not has_table_privilege(c.oid, 'select')
                    then format('grant select on %I.%I to %I;', n.nspname, c.relname, current_user) end,
                case when row_security_active(c.oid) then format('alter role %I bypassrls;', current_user) end], null)
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname !~ '^pg_' and strpos(lower(?), lower(c.relname)) > 0
            order by 1, 2
            """;

    @Override
    public String database() {
        return session.one("select current_database()", row -> row.text(1));
    }

    @Override
    public List<Table> tables() {
        return session.list(TABLES, row -> {
            var name = new TableName(row.text(1), row.text(2));
            return new Table(name, row.texts(3), stamps(name));
        });
    }

    private List<Stamp> stamps(TableName table) {
        List<StampingTrigger> triggers = session.list(
                TRIGGERS,
                row -> new StampingTrigger(
                        row.text(1), row.flag(2), row.flag(3), row.text(4), row.text(5), row.text(6), row.text(7)),
                table.schema(),
                table.name());
        return session.list(TIMES, row -> stamp(row.text(1), row.text(2), triggers), table.schema(), table.name());
    }

    private static Stamp stamp(String column, String preset, List<StampingTrigger> triggers) {
        List<StampingTrigger> stamping =
                triggers.stream().filter(trigger -> trigger.stamps(column)).toList();
        Optional<String> onUpdate = stamping.stream()
                .filter(StampingTrigger::onUpdate)
                .map(trigger -> "the trigger " + trigger.name() + " sets " + column + " on every update")
                .findFirst();
        if (onUpdate.isEmpty()) {
            return new Stamp(column, false, "no trigger plainly sets " + column + " on every update");
        }
        if (stamping.stream().anyMatch(StampingTrigger::onInsert)) {
            return new Stamp(column, true, onUpdate.get() + ", and inserts are stamped too");
        }
        return StampingTrigger.isNow(preset)
                ? new Stamp(column, true, onUpdate.get() + ", and its default stamps inserts")
                : new Stamp(column, false, "nothing sets " + column + " when a row is inserted");
    }

    /** The server names only the first thing that it denied, so this looks at every table that the SQL names. */
    @Override
    public List<String> grants(DatabaseFailure failure, String sql) {
        if (!failure.state().equals(INSUFFICIENT_PRIVILEGE)) {
            return List.of();
        }
        String text = sql.replace("\"\"", "\"");
        return session
                .list(
                        DENIED,
                        row -> names(text, row.text(1), row.text(2), row.flag(3)) ? row.texts(4) : List.<String>of(),
                        text)
                .stream()
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    private static boolean names(String sql, String schema, String table, boolean onSearchPath) {
        String qualifier = "(\"?" + Pattern.quote(schema) + "\"?\\.)" + (onSearchPath ? "?" : "");
        return Pattern.compile("(?i)(?<![\\w.\"])" + qualifier + "\"?" + Pattern.quote(table) + "(?!\\w)")
                .matcher(sql)
                .find();
    }
}

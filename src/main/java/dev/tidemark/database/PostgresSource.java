package dev.tidemark.database;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads from PostgreSQL, with SELECT rights alone. */
public record PostgresSource(Session session) implements Source {
    private static final Pattern ESTIMATE = Pattern.compile(" rows=(\\d+) ");

    /**
     * Every transaction holds a lock on its own virtual ID from its first statement, and any role can see it. A
     * prepared one has no process, and loses that ID in a restart. Autovacuum has no user.
     */
    private static final String OPEN_TRANSACTIONS = """
            select distinct case when l.virtualtransaction like '-1/%' then '' else l.virtualtransaction end,
                coalesce('prepared transaction ' || quote_literal(p.gid) || ' of ' || p.owner,
                    'process ' || a.pid || ' of ' || a.usename || coalesce(' (' || nullif(a.application_name, '') || ')', ''),
                    'a prepared transaction')
            from pg_locks l
            left join pg_stat_activity a on a.pid = l.pid
            left join pg_prepared_xacts p on l.pid is null and p.transaction = l.transactionid
            where l.locktype in ('virtualxid', 'transactionid')
              and case when l.pid is null then coalesce(p.database = current_database(), true)
                  else a.datname = current_database() and a.usesysid is not null and a.pid <> pg_backend_pid()
                      and a.application_name is distinct from ? end
            """;

    @Override
    public TableName table(String typed) {
        return TableName.parse(typed);
    }

    @Override
    public List<Column> describe(String query) {
        return Catalog.describe(session, query);
    }

    @Override
    public List<String> primaryKey(TableName table) {
        return Catalog.primaryKey(session, table);
    }

    @Override
    public Optional<String> missingIndex(TableName table, String column) {
        if (sample(table, 1).isEmpty() || Catalog.isIndexedBy(session, table, List.of(column))) {
            return Optional.empty();
        }
        return session.first(
                "select format('create index %son %s (%I);', case when relkind <> 'p' then 'concurrently ' end,"
                        + " oid::regclass, ?::text) from pg_class where oid = to_regclass(?)",
                row -> row.text(1), column, table.sql());
    }

    @Override
    public void holdSnapshot() {
        session.begin();
        session.execute("set transaction isolation level repeatable read");
    }

    @Override
    public long copy(String query, List<Column> columns, Session into, String table, LongConsumer progress) {
        String select = columns.stream()
                .map(column -> column.portable()
                        ? column.sql()
                        : column.sql() + "::" + column.onWire().type())
                .collect(Collectors.joining(", ", "select ", " from (" + query + ") tm_rows"));
        if (into == session) {
            long rows = session.execute("insert into " + table + " " + select);
            progress.accept(rows);
            return rows;
        }
        // Binary rows pass through undecoded.
        return into.copy()
                .in(
                        "copy " + table + " from stdin (format binary)",
                        sink -> session.copy().out("copy (" + select + ") to stdout (format binary)", sink, progress));
    }

    @Override
    public String among(List<Column> columns, List<List<String>> keys) {
        if (columns.size() == 1 && columns.get(0).isInteger()) {
            return IntegerKeys.among(
                    columns.get(0), keys.stream().mapToLong(key -> new BigDecimal(key.get(0)).longValueExact()));
        }
        List<String> arrays = new ArrayList<>();
        List<String> values = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            int position = i;
            arrays.add(Quote.array(keys.stream().map(key -> key.get(position)).toList()));
            names.add("k" + i);
            values.add("k" + i + "::" + columns.get(i).bareType());
        }
        if (columns.size() == 1 && !columns.get(0).bareType().endsWith("[]")) {
            return columns.get(0).sql() + " = any(" + arrays.get(0) + "::"
                    + columns.get(0).bareType() + "[])";
        }
        return "(%s) in (select %s from unnest(%s::text[]) tm_keys (%s))"
                .formatted(
                        Quote.names(Column.names(columns)),
                        String.join(", ", values),
                        String.join("::text[], ", arrays),
                        String.join(", ", names));
    }

    @Override
    public String instant(Instant instant) {
        return "timestamptz '" + Row.text(instant.atOffset(ZoneOffset.UTC).toLocalDateTime()) + "+00'";
    }

    @Override
    public Instant now() {
        return session.one("select clock_timestamp()", row -> row.instant(1));
    }

    @Override
    public long estimate(String query) {
        Matcher rows = ESTIMATE.matcher(plan(query).get(0));
        return rows.find() ? (long) Double.parseDouble(rows.group(1)) : 0;
    }

    @Override
    public Optional<String> sample(TableName table, double share) {
        boolean stored = session.test(
                "select exists (select from pg_class where oid = to_regclass(?) and relkind in ('r', 'p', 'm'))",
                table.sql());
        return stored
                ? Optional.of(String.format(
                        Locale.ROOT,
                        "(select * from %s tablesample system (%.6f)) %s",
                        table.sql(),
                        share * 100,
                        Quote.name(table.name())))
                : Optional.empty();
    }

    @Override
    public Optional<List<OpenTransaction>> openTransactions(String query) {
        record Kind(boolean replica, boolean hasForeignTables) {}
        Kind kind = session.one("""
                select pg_is_in_recovery() or exists (select subdbid from pg_subscription
                        where subdbid = (select oid from pg_database where datname = current_database())),
                    exists (select from pg_foreign_table)
                """, row -> new Kind(row.flag(1), row.flag(2)));
        return kind.replica()
                        || (kind.hasForeignTables()
                                && plan(query).stream().anyMatch(line -> line.contains("Foreign Scan")))
                ? Optional.empty()
                : Optional.of(session.list(
                        OPEN_TRANSACTIONS, row -> new OpenTransaction(row.text(1), row.text(2)), Postgres.READER));
    }

    private List<String> plan(String query) {
        return session.list("explain " + query, row -> row.text(1));
    }

    @Override
    public boolean isPostgres() {
        return true;
    }
}

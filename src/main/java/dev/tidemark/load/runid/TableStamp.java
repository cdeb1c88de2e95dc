package dev.tidemark.load.runid;

import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.time.Instant;
import java.util.Optional;

/**
 * Tells without reading a table that it has not changed. The server's counters of written rows would do, but a session
 * reports them up to ten seconds after it commits. So they are believed only while no session can be holding any back.
 */
record TableStamp(Session warehouse, TableName table) {
    private static final String PARTS = """
            with recursive part (oid) as (
                select to_regclass(?)::oid union select inhrelid from pg_inherits join part on inhparent = part.oid)
            """;

    /**
     * Nothing for a view, a foreign table, or a server that does not count. Read it before the rows that it vouches for.
     * Counters that start again can reach their old values, so it has the times at which a crash or a reset last did that.
     */
    Optional<String> read() {
        warehouse.execute("select pg_stat_clear_snapshot()");
        return warehouse.first(PARTS + """
                select md5(string_agg(concat_ws(' ', oid, relfilenode, pg_relation_size(oid), pg_stat_get_tuples_inserted(oid),
                        pg_stat_get_tuples_updated(oid), pg_stat_get_tuples_deleted(oid)), ',' order by oid)
                    || concat_ws(' ', '', extract(epoch from pg_stat_get_bgwriter_stat_reset_time()),
                        (select extract(epoch from stats_reset) from pg_stat_database where datname = current_database())))
                from part join pg_class using (oid)
                having bool_and(relkind in ('r', 'p')) and current_setting('track_counts')::boolean
                """, row -> row.text(1), table.sql());
    }

    /**
     * Whether every write committed since that moment has reached the counters. Ask before {@link #read}. Tidemark's own
     * sessions report at once. Another role's session does not show what it is doing, and is trusted only if it may not
     * write here. As a last defence, no moment more than an hour ago is vouched for.
     */
    boolean isCurrentSince(Instant moment) {
        warehouse.execute("select pg_stat_clear_snapshot()");
        return warehouse.test(PARTS + """
                select moment > clock_timestamp() - interval '1 hour' and not exists (
                    select from pg_stat_activity a
                    where a.datname = current_database() and a.usesysid is not null and a.pid <> pg_backend_pid()
                      and a.application_name not like 'tidemark%'
                      and (a.xact_start < moment or a.state = 'idle'
                          and a.state_change < greatest(moment, clock_timestamp() - interval '15 seconds')) is not true
                      and exists (select from part where has_any_column_privilege(a.usesysid, part.oid, 'insert, update')
                          or has_table_privilege(a.usesysid, part.oid, 'delete')))
                from (select ?::timestamptz) given (moment)
                """, table.sql(), moment);
    }
}

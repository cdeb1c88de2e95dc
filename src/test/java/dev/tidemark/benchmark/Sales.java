package dev.tidemark.benchmark;

import java.sql.SQLException;
import java.time.Instant;

/**
 * The standard table, {@code sale}: seven columns and about 110 bytes a row, with a primary key and an index on time.
 * Row {@code id} is stamped {@code id} seconds into 2024.
 */
public record Sales(Db db, long rows, String digest) {
    public static final String COLUMNS = "id bigint not null, updated_at timestamptz not null, customer_id integer,"
            + " amount numeric(12,2), status text, reference text, note text";
    public static final String PRIMARY_KEY = "alter table sale add primary key (id)";
    public static final String TIME_INDEX = "create index on sale (updated_at)";
    public static final String CREATE = "create table sale (" + COLUMNS + ")";

    /** The load {@code sales}, from the source {@code erp} into a table of the same name. */
    public static final String WINDOW_LOAD = """
            loads:
              sales: {kind: window, source: erp, table: public.sale, target: public.sale, time: updated_at}
            """;

    /** Makes the table in {@code db}. */
    public static Sales make(Db db, long rows) throws SQLException {
        db.execute(
                CREATE, "insert into sale " + query(1, rows), PRIMARY_KEY, TIME_INDEX, "vacuum (freeze, analyze) sale");
        return new Sales(db, rows, db.digest("sale"));
    }

    /** The rows with these IDs, both included. They are the same each time. */
    public static String query(long first, long last) {
        return """
                select id, timestamptz '2024-01-01 00:00Z' + id * interval '1 second' as updated_at,
                       (id * 7919 %% 200000)::integer as customer_id,
                       (id * 104729 %% 1000000 / 100.0)::numeric(12,2) as amount,
                       (array['open', 'paid', 'shipped', 'void'])[id %% 4 + 1] as status,
                       'INV-' || lpad(id::text, 10, '0') as reference,
                       'note ' || md5(id::text) as note
                from generate_series(%d::bigint, %d) id""".formatted(first, last);
    }

    public static Instant timeOf(long id) {
        return Instant.parse("2024-01-01T00:00:00Z").plusSeconds(id);
    }

    /** A shell command: the fastest way to copy the table into an empty database with PostgreSQL's own tools. */
    public String pipeInto(Db target) {
        return db.copyOut("sale") + " | " + target.psql(CREATE, Db.copyIn("sale"), PRIMARY_KEY, TIME_INDEX);
    }
}

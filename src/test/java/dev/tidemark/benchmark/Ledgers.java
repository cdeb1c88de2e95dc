package dev.tidemark.benchmark;

import java.sql.SQLException;
import java.util.List;

/** The standard table as the parent of a net-change load, with two lines to each of its rows. */
record Ledgers(Db db, long parents) {
    static final String LINE_COLUMNS = "line_id bigint not null, sale_id bigint not null, product_id integer,"
            + " quantity integer, amount numeric(12,2), account text, note text";
    static final List<String> LINE_INDEXES =
            List.of("alter table line add primary key (line_id)", "create index on line (sale_id)");

    /** The load {@code sales}. More exports may follow. */
    static final String LOAD = """
            loads:
              sales:
                kind: net-change
                source: erp
                table: public.sale
                exports:
                  - target: public.sale
                  - {target: public.line, table: public.line, parent_key: [sale_id]}
            """;

    static Ledgers make(Db db, long parents) throws SQLException {
        Sales.make(db, parents);
        db.execute("create table line (" + LINE_COLUMNS + ")", """
                insert into line
                select n, n / 2, n * 7919 %% 5000, n %% 9 + 1, n * 104729 %% 1000000 / 100.0,
                    'ACC-' || lpad((n %% 400)::text, 10, '0'), 'note ' || md5(n::text)
                from generate_series(2, %d::bigint) n""".formatted(parents * 2 + 1));
        db.execute(LINE_INDEXES.toArray(String[]::new));
        db.execute("vacuum (freeze, analyze) line");
        return new Ledgers(db, parents);
    }

    void requireIn(Db warehouse) throws SQLException {
        for (String table : List.of("sale", "line")) {
            warehouse.require(table, db.digest(table));
        }
    }
}

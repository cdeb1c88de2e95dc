package dev.tidemark.transfer;

import dev.tidemark.control.Fingerprint;
import dev.tidemark.database.Catalog;
import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.util.List;
import java.util.Optional;

/** The views that a load keeps on its target. Their comment tells them from any that somebody else made. */
public record Views(Target target) {
    private static final String MARK = "Kept by Tidemark, version ";

    /** For each view: the statement that drops it, and those that bring it back with its owner, comment and grants. */
    private static final String DEPENDENT = """
            select format('drop view %s', v.oid::regclass),
                format('create view %1$s as %2$s alter view %1$s owner to %3$s; comment on view %1$s is %4$L;', v.oid::regclass,
                    pg_get_viewdef(v.oid), v.relowner::regrole, obj_description(v.oid, 'pg_class'))
                || coalesce((select string_agg(format('grant %s%s on %s to %s%s;', privilege_type, granted.columns, v.oid::regclass,
                        case grantee when 0 then 'public' else grantee::regrole::text end,
                        case when is_grantable then ' with grant option' end), '')
                    from (select v.relacl, '' union all
                        select attacl, format(' (%I)', attname) from pg_attribute where attrelid = v.oid) granted (acl, columns),
                        aclexplode(acl)), '')
            from pg_class v
            where starts_with(obj_description(v.oid, 'pg_class'), ?) and v.oid in (
                select ev_class from pg_depend d join pg_rewrite r on r.oid = d.objid
                where d.classid = 'pg_rewrite'::regclass and d.refobjid = to_regclass(?))
            """;

    /**
     * Creates the view, or defines it again if its query or the target's columns have changed. Another's view or table
     * of that name is left as it is. Call it outside a batch: it commits on its own.
     */
    public void define(TableName view, String query) {
        Session warehouse = target.warehouse();
        // A view follows a table that is renamed aside, and must come back to the new one of that name.
        long table = warehouse.number("select ?::regclass::oid::bigint", target.sql());
        String comment =
                MARK + Fingerprint.of(query, table, target.storedNames()).substring(0, 8) + ".";
        Optional<String> present = warehouse.first(
                "select coalesce(obj_description(oid, 'pg_class'), '') from pg_class where oid = to_regclass(?)",
                row -> row.text(1),
                view.sql());
        if (present.filter(text -> text.equals(comment) || !text.startsWith(MARK))
                .isPresent()) {
            return;
        }
        warehouse.changeSchema(() -> {
            if (present.isPresent()) {
                followRenames(view, query);
            }
            warehouse.execute("create or replace view " + view.sql() + " as " + query);
            warehouse.execute("comment on view " + view.sql() + " is " + Quote.literal(comment));
        });
    }

    /** A view keeps the old name of a column that was renamed in its table, and cannot be replaced while it does. */
    private void followRenames(TableName view, String query) {
        Session warehouse = target.warehouse();
        List<String> before = Column.names(Catalog.columns(warehouse, view));
        List<String> after = Column.names(Catalog.describe(warehouse, query));
        for (int i = 0; i < Math.min(before.size(), after.size()); i++) {
            if (!before.get(i).equals(after.get(i))) {
                warehouse.execute("alter view %s rename %s to %s"
                        .formatted(view.sql(), Quote.name(before.get(i)), Quote.name(after.get(i))));
            }
        }
    }

    /** PostgreSQL changes no column's type under a view, so these step aside. Call it inside a transaction. */
    static void without(Session warehouse, TableName table, Runnable change) {
        List<List<String>> views =
                warehouse.list(DEPENDENT, row -> List.of(row.text(1), row.text(2)), MARK, table.sql());
        views.forEach(view -> warehouse.execute(view.get(0)));
        change.run();
        views.forEach(view -> warehouse.execute(view.get(1)));
    }
}

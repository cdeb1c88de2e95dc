package dev.tidemark.database.mariadb;

import dev.tidemark.Misuse;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Inventory;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import dev.tidemark.database.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks through the database that a MariaDB or MySQL address names. */
record MariaDbInventory(Session session) implements Inventory {
    private static final Set<Integer> DENIED = Set.of(1142, 1143);
    private static final Pattern DENIED_TABLE = Pattern.compile(" table (?:'(.+)'|(`.+`))\\.$");

    /** MariaDB may hide a key's rules from a user who can only SELECT. Such a key is a doubt too. */
    private static final String FOREIGN_KEYS = """
            select count(*) > 0 from information_schema.key_column_usage k
            left join information_schema.referential_constraints r on r.constraint_schema = database()
                and r.table_name = %1$s and r.constraint_name = k.constraint_name
            where k.table_schema = database() and k.table_name = %1$s and k.referenced_table_name is not null
              and (r.update_rule is null or r.update_rule in ('CASCADE', 'SET NULL') or r.delete_rule = 'SET NULL')
            """;

    @Override
    public String database() {
        return session.one("select database()", row -> Optional.ofNullable(row.textOrNull(1)))
                .orElseThrow(() -> new Misuse("the address names no database. Put its name after the host and a /."));
    }

    @Override
    public List<Table> tables() {
        return session
                .list(
                        "select table_name from information_schema.tables where table_schema = database()"
                                + " and table_type in ('BASE TABLE', 'SYSTEM VERSIONED') order by table_name",
                        row -> row.text(1))
                .stream()
                .map(this::table)
                .toList();
    }

    private Table table(String name) {
        List<Stamp> stamps = new ArrayList<>();
        List<String> columns = session.list("""
                select column_name, data_type in ('timestamp', 'datetime'), column_default, extra
                from information_schema.columns
                where table_schema = database() and table_name = %s and extra not like '%%INVISIBLE%%'
                order by ordinal_position
                """.formatted(Quote.literal(name)), row -> {
            if (row.flag(2)) {
                stamps.add(stamp(name, row.text(1), String.valueOf(row.textOrNull(3)), row.text(4)));
            }
            return row.text(1);
        });
        return new Table(new TableName(null, name), columns, stamps);
    }

    private Stamp stamp(String table, String column, String preset, String extra) {
        if (!extra.toLowerCase(Locale.ROOT).contains("on update current_timestamp")) {
            return new Stamp(column, false, column + " has no ON UPDATE CURRENT_TIMESTAMP");
        }
        if (!preset.toLowerCase(Locale.ROOT).matches("current_timestamp(\\(\\d?\\))?")) {
            return new Stamp(column, false, "nothing sets " + column + " when a row is inserted");
        }
        return session.test(FOREIGN_KEYS.formatted(Quote.literal(table)))
                ? new Stamp(column, false, "a foreign key that cascades would change a row without setting " + column)
                : new Stamp(column, true, "the server sets " + column + " on every insert and update");
    }

    @Override
    public List<String> grants(DatabaseFailure failure, String sql) {
        Matcher table = DENIED_TABLE.matcher(failure.reason());
        if (!(failure.getCause() instanceof SQLException cause && DENIED.contains(cause.getErrorCode()))
                || !table.find()) {
            return List.of();
        }
        String account = session.one("select current_user()", row -> row.text(1));
        int at = account.lastIndexOf('@');
        return List.of("grant select on %s to %s@%s;"
                .formatted(
                        Objects.requireNonNullElseGet(
                                table.group(2), () -> MariaDbSource.typed(new TableName(database(), table.group(1)))),
                        MariaDbSource.typed(account.substring(0, at)),
                        MariaDbSource.typed(account.substring(at + 1))));
    }
}

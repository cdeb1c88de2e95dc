package dev.tidemark.database.mariadb;

import dev.tidemark.database.Address;
import dev.tidemark.database.Dialect;
import dev.tidemark.database.Inventory;
import dev.tidemark.database.Session;
import dev.tidemark.database.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Properties;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/** MariaDB and MySQL, which are only ever read. */
public final class MariaDb implements Dialect {
    /**
     * No server default may change a result or cut one short. The zone is UTC whatever the source's, since only there
     * does the text of a TIMESTAMP name one moment. Each engine skips the other's comment.
     */
    private static final String SETTINGS = """
            set session sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES', time_zone = '+00:00', autocommit = 1,
                character_set_results = utf8mb4, sql_select_limit = 18446744073709551615, sql_big_selects = 1,
                sql_auto_is_null = 0, group_concat_max_len = 1073741824, optimizer_switch = 'derived_merge=on',
                net_write_timeout = 86400, wait_timeout = 86400
                /*M! , max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0 */
                /*!50708 , max_execution_time = 0 */
            """;

    @Override
    public List<String> schemes() {
        return List.of("mariadb", "mysql");
    }

    @Override
    public Connection connect(Address address, ZoneId zone, boolean readOnly) throws SQLException {
        Properties parameters = address.parameters();
        parameters.putIfAbsent("connectionAttributes", "program_name:tidemark");
        // With it, a server could ask for any file of this machine.
        parameters.setProperty("allowLocalInfile", "false");
        parameters.setProperty("tinyInt1isBit", "false");
        parameters.setProperty("connectionTimeZone", "UTC");
        parameters.setProperty("forceConnectionTimeZoneToSession", "false");
        parameters.setProperty("preserveInstants", "true");
        parameters.setProperty("pureLocalDateTime", "true");
        Connection connection = Driver.connect(Configuration.parse(address.jdbcUrl("mariadb"), parameters));
        return Dialect.setUp(
                connection, SETTINGS, "set session transaction isolation level repeatable read, read only");
    }

    @Override
    public Source source(Session session) {
        return new MariaDbSource(session);
    }

    @Override
    public Inventory inventory(Session session) {
        return new MariaDbInventory(session);
    }
}

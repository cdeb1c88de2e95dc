package dev.tidemark.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Properties;
import org.postgresql.Driver;

/** PostgreSQL: the warehouse, and any source of that engine. */
public final class Postgres implements Dialect {
    /** Sessions with this name never write, so no mark waits for them. */
    static final String READER = "tidemark reader";

    /** How long a server may keep a new connection waiting. After that the {@link Watchdog} takes over. */
    private static final Duration GREETING = Duration.ofSeconds(30);

    /**
     * No server, database or role default may change a result. With row security off, a policy that would hide rows
     * is an error. The keepalives and the connection check free a dead client's locks. For a role named
     * tidemark, {@code "$user"} in the search path would put the user's tables among Tidemark's own.
     */
    private static final String SETTINGS = """
            set standard_conforming_strings = on; set row_security = off; set jit = off;
            set intervalstyle = postgres; set extra_float_digits = 3; set bytea_output = hex; set lc_monetary = 'C';
            set default_transaction_isolation = 'read committed'; set statement_timeout = 0; set lock_timeout = 0;
            set idle_in_transaction_session_timeout = 0; set client_min_messages = warning;
            set tcp_keepalives_idle = 30; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 3;
            select set_config('search_path', replace(current_setting('search_path'), '"$user"', '""'), false)
            where current_user = 'tidemark';
            """;

    private static final String WRITER_SETTINGS = """
            set idle_session_timeout = 0; set client_connection_check_interval = '1s'; set temp_buffers = '256MB';
            select set_config(name, greatest(setting::bigint, floor)::text, false)
            from (values ('work_mem', 131072), ('maintenance_work_mem', 524288)) wanted (name, floor),
                lateral (select pg_size_bytes(current_setting(name)) / 1024 as setting) given;
            select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off';
            """;

    @Override
    public List<String> schemes() {
        return List.of("postgresql", "postgres");
    }

    @Override
    public Connection connect(Address address, ZoneId zone, boolean readOnly) throws SQLException {
        Properties parameters = address.parameters();
        parameters.setProperty("ApplicationName", readOnly ? READER : "tidemark");
        parameters.putIfAbsent("tcpKeepAlive", "true");
        parameters.putIfAbsent("socketTimeout", String.valueOf(GREETING.toSeconds()));
        parameters.putIfAbsent("assumeMinServerVersion", "12");
        parameters.putIfAbsent("maxSendBufferSize", "131072");
        String password = System.getenv("PGPASSWORD");
        if (password != null) {
            parameters.putIfAbsent("password", password);
        }
        Connection connection = new Driver().connect(address.jdbcUrl("postgresql"), parameters);
        if (connection == null) {
            throw new SQLException("the driver does not accept this address");
        }
        return Dialect.setUp(
                connection,
                SETTINGS
                        + (readOnly ? "set default_transaction_read_only = on;" : WRITER_SETTINGS)
                        + "set timezone = " + Quote.literal(zone.getId()));
    }

    @Override
    public Source source(Session session) {
        return new PostgresSource(session);
    }

    @Override
    public Inventory inventory(Session session) {
        return new PostgresInventory(session);
    }
}

package dev.tidemark.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;

/** A database engine that loads can read from. Adding one is this, with its {@link Source}, and a line in the wiring. */
public interface Dialect {
    /** The URL schemes that name this engine. */
    List<String> schemes();

    /**
     * Connects, in autocommit, set up to read names and literals as {@link Quote} writes them.
     *
     * @param readOnly whether the connection only ever reads
     */
    Connection connect(Address address, ZoneId zone, boolean readOnly) throws SQLException;

    Source source(Session session);

    Inventory inventory(Session session);

    /** Runs a new connection's first statements, and closes it if one fails. */
    static Connection setUp(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}

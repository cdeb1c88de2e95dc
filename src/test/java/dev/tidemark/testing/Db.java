package dev.tidemark.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A test's own connection to a database, through plain JDBC and none of the code under test. */
public final class Db implements AutoCloseable {
    private final String url;
    private final List<Db> others = new ArrayList<>();
    private Connection connection;

    public Db(String url) {
        this.url = url;
    }

    public String url() {
        return url;
    }

    /** Another session in the same database, for a transaction to hold open. It closes with this one. */
    public synchronized Db session() {
        var other = new Db(url);
        others.add(other);
        return other;
    }

    private Statement statement() throws SQLException {
        if (connection == null || connection.isClosed()) {
            connection = DriverManager.getConnection(url);
            try (Statement setup = connection.createStatement()) {
                setup.execute(url.startsWith("jdbc:postgresql") ? "set timezone = 'UTC'" : "set time_zone = '+00:00'");
            }
        }
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    /** Runs statements, which may include {@code begin} and {@code commit}. */
    public synchronized Db execute(String sql) {
        try (Statement statement = statement()) {
            statement.execute(sql);
            return this;
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Each row as its values with {@code |} between them, and NULL as {@code null}. */
    public synchronized List<String> rows(String sql) {
        try (Statement statement = statement();
                ResultSet results = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (results.next()) {
                List<String> values = new ArrayList<>();
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    values.add(String.valueOf(results.getString(column)));
                }
                rows.add(String.join("|", values));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public String value(String sql) {
        return rows(sql).get(0);
    }

    public long count(String from) {
        return Long.parseLong(value("select count(*) from " + from));
    }

    /** Every row of a table or subquery as its exact text, sorted: equal lists mean equal tables. */
    public List<String> content(String from) {
        return rows("select whole::text collate \"C\" from " + from + " whole order by 1");
    }

    /** Changes whenever any row of the table is written, even with the values that it had. */
    public List<String> versions(String table) {
        return rows("select xmin::text || ':' || ctid::text from " + table + " order by 1");
    }

    @Override
    public synchronized void close() {
        others.forEach(Db::close);
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}

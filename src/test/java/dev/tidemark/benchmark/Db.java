package dev.tidemark.benchmark;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A database on the benchmark's server. */
public record Db(String url) {
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url);
    }

    /** Runs each statement in a transaction of its own, on one connection. */
    public void execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    public String value(String query) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            rows.next();
            return rows.getString(1);
        }
    }

    /** The count and a checksum of a table's rows, or a query's in brackets, whatever their order. */
    public String digest(String rows) throws SQLException {
        return value("select count(*) || ' rows, checksum ' || coalesce(sum(hashtextextended(r::text, 0)), 0) from "
                + rows + " r");
    }

    /** Fails the workload unless the rows have this digest. */
    public void require(String rows, String digest) throws SQLException {
        String found = digest(rows);
        if (!found.equals(digest)) {
            throw new IllegalStateException("The results differ: " + rows + " has " + found + ", not " + digest + ".");
        }
    }

    /** The address as libpq and the tools built on it take it. */
    public String uri() {
        return url.replaceFirst("jdbc:postgresql://(.*)\\?user=(.*)&password=(.*)", "postgresql://$2:$3@$1");
    }

    /** A shell command that runs the statements in one session, reading COPY's input and writing its output. */
    public String psql(String... statements) {
        StringBuilder command = new StringBuilder("psql -Xq -v ON_ERROR_STOP=1 " + uri());
        for (String sql : statements) {
            command.append(" -c '").append(sql.replace("'", "'\\''")).append("'");
        }
        return command.toString();
    }

    /** A shell command that writes a table's rows, or a query's in brackets, in COPY's binary format. */
    public String copyOut(String rows) {
        return psql("copy " + rows + " to stdout (format binary)");
    }

    /** The statement that reads what {@link #copyOut} writes. */
    public static String copyIn(String table) {
        return "copy " + table + " from stdin (format binary)";
    }
}

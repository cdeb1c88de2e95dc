package dev.tidemark.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection, used by one thread at a time. A statement with no arguments is sent as it is, so a user's SQL may
 * hold {@code ?}; one with arguments binds them to its {@code ?}s, a collection as an array of text.
 */
public final class Session implements AutoCloseable {
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(5);

    private final String name;
    private final Connection connection;
    private final Consumer<String> log;
    private @Nullable Watchdog watchdog;

    /**
     * @param name what errors call this database
     * @param log gets each statement
     */
    Session(String name, Connection connection, Consumer<String> log) {
        this.name = name;
        this.connection = connection;
        this.log = log;
    }

    /** Work on the JDBC connection itself. */
    @FunctionalInterface
    public interface Call<T> {
        T on(Connection connection) throws SQLException;
    }

    /** For what the methods below do not cover. {@code sql} is what the statement log shows. */
    public <T> T call(String sql, Call<T> call) {
        log.accept(sql);
        try {
            waiting(true);
            return call.on(connection);
        } catch (SQLException e) {
            throw failure(e);
        } catch (OutOfMemoryError e) {
            // The driver may have stopped in the middle of a message.
            abort();
            throw e;
        } finally {
            waiting(false);
        }
    }

    /** Has the connection cut if it ever goes silent. {@code another} connects to the same PostgreSQL. */
    void watch(Supplier<Session> another) {
        watchdog = new Watchdog(this, another);
    }

    void waiting(boolean waits) {
        if (watchdog != null) {
            watchdog.waiting(waits);
        }
    }

    DatabaseFailure failure(SQLException fault) {
        return new DatabaseFailure(name, watchdog == null ? fault : watchdog.explain(fault));
    }

    /** Makes any wait for the server that lasts longer than this end the session. Zero lifts the limit. */
    void limitWaiting(Duration longest) {
        try {
            connection.setNetworkTimeout(Runnable::run, (int) longest.toMillis());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public Connection connection() {
        return connection;
    }

    /** Runs a statement, and gives the number of rows that it wrote. */
    public long execute(String sql, @Nullable Object... arguments) {
        return call(sql, unused -> {
            try (Statement statement = run(sql, arguments)) {
                return Math.max(0, statement.getLargeUpdateCount());
            }
        });
    }

    public <T> List<T> list(String sql, Row.Reader<T> reader, @Nullable Object... arguments) {
        return call(sql, unused -> {
            try (Statement statement = run(sql, arguments);
                    ResultSet results = statement.getResultSet()) {
                List<T> values = new ArrayList<>();
                var row = new Row(results);
                while (results.next()) {
                    values.add(reader.read(row));
                }
                return values;
            }
        });
    }

    /** The rows by their keys, in the order in which they come. */
    public <K, V> Map<K, V> map(String sql, Row.Reader<K> key, Row.Reader<V> value, @Nullable Object... arguments) {
        Map<K, V> map = new LinkedHashMap<>();
        list(sql, row -> Map.entry(key.read(row), value.read(row)), arguments)
                .forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return map;
    }

    public <T> Optional<T> first(String sql, Row.Reader<T> reader, @Nullable Object... arguments) {
        return list(sql, reader, arguments).stream().findFirst();
    }

    public <T> T one(String sql, Row.Reader<T> reader, @Nullable Object... arguments) {
        return first(sql, reader, arguments).orElseThrow();
    }

    public long number(String sql, @Nullable Object... arguments) {
        return one(sql, row -> row.number(1), arguments);
    }

    public boolean test(String sql, @Nullable Object... arguments) {
        return one(sql, row -> row.flag(1), arguments);
    }

    private Statement run(String sql, @Nullable Object[] arguments) throws SQLException {
        Statement statement = arguments.length == 0 ? connection.createStatement() : connection.prepareStatement(sql);
        try {
            if (statement instanceof PreparedStatement prepared && arguments.length > 0) {
                for (int i = 0; i < arguments.length; i++) {
                    prepared.setObject(i + 1, bindable(arguments[i]));
                }
                prepared.execute();
            } else {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
            }
            return statement;
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }

    private static @Nullable Object bindable(@Nullable Object argument) {
        if (argument instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        if (argument instanceof Collection<?> elements) {
            return elements.stream().map(String::valueOf).toArray(String[]::new);
        }
        return argument;
    }

    public Copying copy() {
        return new Copying(this);
    }

    public boolean inTransaction() {
        try {
            return !connection.getAutoCommit();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public void begin() {
        call("begin", unused -> {
            connection.setAutoCommit(false);
            return this;
        });
    }

    public void commit() {
        call("commit", unused -> {
            connection.commit();
            connection.setAutoCommit(true);
            return this;
        });
    }

    /** Ends any transaction. It never fails: a session that cannot roll back is closed, which rolls back too. */
    public void rollback() {
        try {
            if (inTransaction()) {
                call("rollback", unused -> {
                    connection.rollback();
                    connection.setAutoCommit(true);
                    return this;
                });
            }
        } catch (DatabaseFailure e) {
            abort();
        }
    }

    /** Does the work in a transaction of its own, or as part of the one that is open. */
    public <T> T transaction(Supplier<T> work) {
        if (inTransaction()) {
            return work.get();
        }
        begin();
        try {
            T result = work.get();
            commit();
            return result;
        } finally {
            rollback();
        }
    }

    public void transaction(Runnable work) {
        transaction(() -> {
            work.run();
            return this;
        });
    }

    /** Does work inside the open transaction. If it fails with a SQLSTATE that begins so, it is undone and gives nothing. */
    public <T> Optional<T> unless(String state, Supplier<T> work) {
        execute("savepoint tm_attempt");
        Optional<T> result;
        try {
            result = Optional.of(work.get());
        } catch (DatabaseFailure failure) {
            if (!failure.state().startsWith(state)) {
                throw failure;
            }
            execute("rollback to savepoint tm_attempt");
            result = Optional.empty();
        }
        execute("release savepoint tm_attempt");
        return result;
    }

    /** Does work inside the open transaction under another setting. After a failure, the rollback restores it. */
    public <T> T withSetting(String name, String value, Supplier<T> work) {
        String usual = one(
                "select usual, set_config(?, ?, true) from current_setting(?) usual",
                row -> row.text(1),
                name,
                value,
                name);
        T result = work.get();
        execute("select set_config(?, ?, true)", name, usual);
        return result;
    }

    /** {@link #changeSchema(Duration, Runnable)}, giving up after a few seconds. */
    public void changeSchema(Runnable changes) {
        changeSchema(USUAL_PATIENCE, changes);
    }

    /**
     * Commits schema changes on their own. While one waits for a lock, every reader of the table queues behind it, so
     * each try gives up after a moment and lets them pass.
     */
    public void changeSchema(Duration patience, Runnable changes) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            try {
                transaction(() -> {
                    execute("set local lock_timeout = '50ms'");
                    changes.run();
                });
                return;
            } catch (DatabaseFailure failure) {
                if (!failure.state().equals(DatabaseFailure.LOCK_NOT_AVAILABLE) || System.nanoTime() > deadline) {
                    throw failure;
                }
                execute("select pg_sleep(0.25)");
            }
        }
    }

    public boolean isOpen() {
        try {
            return !connection.isClosed();
        } catch (SQLException e) {
            return false;
        }
    }

    /** Cuts the connection, from any thread. Whatever it was doing fails, and the server rolls it back. */
    public void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            log.accept("-- the connection did not close: " + e.getMessage());
        }
    }

    @Override
    public void close() {
        if (watchdog != null) {
            watchdog.stop();
        }
        try {
            connection.close();
        } catch (SQLException e) {
            abort();
        }
    }
}

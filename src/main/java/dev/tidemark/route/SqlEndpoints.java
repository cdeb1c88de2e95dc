package dev.tidemark.route;

import dev.tidemark.daemon.Pool;
import dev.tidemark.database.Database;
import dev.tidemark.database.Session;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.component.sql.SqlConstants;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Decides which connection a {@code sql:} endpoint works on. */
final class SqlEndpoints {
    private SqlEndpoints() {}

    /** By default each statement gets a new connection to the warehouse. */
    static SqlComponent component(Supplier<Database> warehouse) {
        var component = new SqlComponent();
        component.setDataSource(dataSource(() -> warehouse.get().connect().connection()));
        return component;
    }

    static DataSource dataSource(Database database) {
        return dataSource(() -> database.connect().connection());
    }

    /** Closing one of its connections gives that back to the pool. */
    static DataSource dataSource(Pool pool) {
        return dataSource(() -> {
            Session session = pool.take();
            InvocationHandler lent = (proxy, method, arguments) -> {
                if (method.getName().equals("close")) {
                    pool.giveBack(session);
                    return null;
                }
                try {
                    return method.invoke(session.connection(), arguments);
                } catch (InvocationTargetException e) {
                    throw e.getTargetException();
                }
            };
            return (Connection) Proxy.newProxyInstance(
                    SqlEndpoints.class.getClassLoader(), new Class<?>[] {Connection.class}, lent);
        });
    }

    private static DataSource dataSource(Supplier<Connection> connections) {
        return new AbstractDataSource() {
            @Override
            public Connection getConnection() {
                return connections.get();
            }

            @Override
            public Connection getConnection(String user, String password) {
                return getConnection();
            }
        };
    }

    /** Makes the exchange's further {@code sql:} endpoints use the session, and so share its locks and transaction. */
    static void use(Exchange exchange, Session session) {
        exchange.getMessage()
                .setHeader(SqlConstants.SQL_DATA_SOURCE, new SingleConnectionDataSource(session.connection(), true));
    }
}

package dev.tidemark.route;

import dev.tidemark.database.Database;
import dev.tidemark.database.Session;
import java.sql.Connection;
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
    static SqlComponent component(Database warehouse) {
        var component = new SqlComponent();
        component.setDataSource(dataSource(warehouse));
        return component;
    }

    static DataSource dataSource(Database database) {
        return new AbstractDataSource() {
            @Override
            public Connection getConnection() {
                return database.connect().connection();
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

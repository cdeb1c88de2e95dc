package dev.tidemark.database;

import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The warehouse or a source, not yet connected.
 *
 * @param name what messages call it: {@code warehouse} or {@code source erp}
 * @param identity where it is, without credentials; a change of it makes a load's progress meaningless
 * @param address asked for on each connection, since the private server starts only when it is needed
 * @param zone the zone of its sessions, and of its {@code timestamp} and {@code date} columns
 * @param namesZone whether the configuration states that zone for this very database
 */
public record Database(
        String name, String identity, Dialect dialect, Supplier<Address> address, ZoneId zone, boolean namesZone) {

    public Session connect() {
        return connect(false, statement -> {});
    }

    public Session connect(boolean readOnly, Consumer<String> statementLog) {
        Session session = open(readOnly, statementLog);
        if (isPostgres()) {
            session.watch(() -> open(true, statement -> {}));
            if (!address.get().parameters().containsKey("socketTimeout")) {
                session.limitWaiting(Duration.ZERO);
            }
        }
        return session;
    }

    private Session open(boolean readOnly, Consumer<String> statementLog) {
        try {
            return new Session(name, dialect.connect(address.get(), zone, readOnly), statementLog);
        } catch (SQLException e) {
            throw DatabaseFailure.connecting(name + " (" + identity + ")", e);
        }
    }

    public boolean isPostgres() {
        return dialect instanceof Postgres;
    }
}

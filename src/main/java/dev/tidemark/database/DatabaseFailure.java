package dev.tidemark.database;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** An error from a database or its driver, in the server's words. */
public final class DatabaseFailure extends Failure {
    public static final String LOCK_NOT_AVAILABLE = "55P03";
    public static final String UNDEFINED_TABLE = "42P01";
    public static final String UNIQUE_VIOLATION = "23505";

    private static final long serialVersionUID = 1L;

    /** Lost connections, deadlocks, too many connections, busy locks, and a server that is stopping or starting. */
    private static final List<String> PASSING = List.of("08", "40", "53300", LOCK_NOT_AVAILABLE, "57P");

    private final String state;
    private final String reason;
    private final boolean explained;

    public DatabaseFailure(String subject, SQLException cause) {
        this(subject, cause, "");
    }

    private DatabaseFailure(String subject, SQLException cause, String fix) {
        super(subject + ": " + describe(cause) + fix, cause);
        this.state = Objects.requireNonNullElse(cause.getSQLState(), "");
        this.reason = describe(cause);
        this.explained = false;
    }

    /** A connection that could not be made, with the likely fix. */
    static DatabaseFailure connecting(String database, SQLException cause) {
        String fix = switch (Objects.requireNonNullElse(cause.getSQLState(), "")) {
            case "28P01", "28000" ->
                "Mend the user or the password in its address, or the server's rules for this host.";
            case "3D000" -> "Create the database, or mend its name in the address.";
            case "42501" -> "Grant this user CONNECT on the database.";
            case "42000" -> "Mend the database's name in the address, or grant this user SELECT on its tables.";
            default ->
                describe(cause).contains("password")
                        ? "Give one in ~/.pgpass, in PGPASSWORD, or in the address as user:{{env:NAME}}@host."
                        : "Mend the host or the port in its address, or start the server.";
        };
        return new DatabaseFailure("no connection to " + database, cause, " " + fix);
    }

    private DatabaseFailure(DatabaseFailure plain, String advice) {
        super(plain.getMessage() + " " + advice, plain.getCause());
        this.state = plain.state;
        this.reason = plain.reason;
        this.explained = true;
    }

    /** The same fault, followed by what it means for the data and what to do. */
    public DatabaseFailure adding(String advice) {
        return new DatabaseFailure(this, advice);
    }

    public boolean isExplained() {
        return explained;
    }

    /** The message without the database's name. */
    public String reason() {
        return reason;
    }

    /** The SQLSTATE. */
    public String state() {
        return state;
    }

    @Override
    public boolean passes() {
        return PASSING.stream().anyMatch(state::startsWith);
    }

    private static String describe(SQLException cause) {
        ServerErrorMessage server = cause instanceof PSQLException pg ? pg.getServerErrorMessage() : null;
        if (server == null) {
            return Words.sentence(String.valueOf(cause.getMessage()).replaceFirst("^\\(conn=-?\\d+\\) ", ""));
        }
        var text = new StringBuilder(Words.sentence(String.valueOf(server.getMessage())));
        for (String more : new String[] {server.getDetail(), server.getHint()}) {
            if (more != null) {
                text.append(' ').append(Words.sentence(more));
            }
        }
        return text.toString();
    }
}

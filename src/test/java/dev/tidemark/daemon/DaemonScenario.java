package dev.tidemark.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.Scenario;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** Stories of a daemon. Their jobs leave notes in the warehouse, and can be held at a gate. */
public abstract class DaemonScenario extends Scenario {
    /** A step that waits while the test holds the gate. */
    protected static final String GATE = "{sql: select pg_advisory_xact_lock_shared(7)}";

    protected static String note(String text) {
        return "{sql: \"insert into note (text) values ('" + text + "')\"}";
    }

    @BeforeEach
    void makeNotes() {
        warehouse.execute("create table note (id serial, text text)");
    }

    /** Closing the session opens the gate. */
    protected Db holdGate() {
        return warehouse.session().execute("select pg_advisory_lock(7)");
    }

    protected void awaitAtGate(int runs) {
        awaitRows(
                "select count(*) from pg_locks l join pg_database d on d.oid = l.database"
                        + " where datname = current_database() and objid = 7 and not granted",
                String.valueOf(runs));
    }

    protected void awaitRows(String query, String... rows) {
        eventually(() -> assertThat(warehouse.rows(query)).containsExactly(rows));
    }

    protected List<String> notes() {
        return warehouse.rows("select text from note order by id");
    }

    /** Each run as {@code name|trigger|state}. */
    protected void awaitRuns(String... runs) {
        awaitRows("select name, trigger, state from tidemark.runs order by id", runs);
    }

    /** Waits until a daemon has dealt with every tick before the one given, in UTC. */
    protected void awaitNextTick(String job, String tick) {
        awaitRows(
                "select to_char(next_tick, 'YYYY-MM-DD HH24:MI') from tidemark.schedule where job = '" + job + "'",
                tick);
    }

    protected void awaitEmptyQueue() {
        awaitRows("select name from tidemark.queue where outcome is null");
    }

    /** The ticks that were queued, in UTC. */
    protected List<String> ticks() {
        return warehouse.rows(
                "select to_char(tick, 'MM-DD HH24:MI') from tidemark.queue where tick is not null order by id");
    }
}

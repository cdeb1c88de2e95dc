package dev.tidemark.load.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import dev.tidemark.testing.TestServer;
import java.nio.file.Files;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stamps are set minutes back, which to a mark is the same as a transaction that has been open for minutes. */
class SafeMarkTest extends WindowScenario {
    private static final String OLDER = "(1, now() - interval '10 minutes', 1)";
    private static final String NEWER = "(2, now() - interval '5 minutes', 2)";

    @Test
    void aLateCommitIsLoadedByTheNextRun() {
        invoices();
        Db slow = source.session().execute("begin; insert into invoice values " + OLDER);
        insert(NEWER);
        run();
        assertThat(ids()).containsExactly("2");
        assertThat(tidemark("status").out()).contains("held back by process " + slow.value("select pg_backend_pid()"));

        slow.execute("commit");
        run();

        assertEqual();
        assertThat(tidemark("status").out()).doesNotContain("held back");
    }

    @Test
    void aTransactionThatHadOnlyReadHoldsTheMarkToo() {
        invoices();
        Db slow = source.session().execute("begin; select 1");
        insert(NEWER);
        run();

        slow.execute("insert into invoice values " + OLDER + "; commit");
        run();

        assertEqual();
    }

    @Test
    void aPreparedTransactionHoldsTheMark() {
        invoices();
        String name = "'" + UUID.randomUUID() + "'";
        Db slow = source.session().execute("begin; insert into invoice values " + OLDER);
        insert(NEWER);
        run();
        slow.execute("prepare transaction " + name).close();
        run();
        assertThat(tidemark("status").out()).contains("prepared transaction " + name);

        source.execute("commit prepared " + name);
        run();

        assertEqual();
    }

    @Test
    void selectRightsAreEnoughToSeeAnotherRolesTransaction() throws Exception {
        invoices();
        String reader = "reader_" + Long.toHexString(System.nanoTime());
        source.execute("create role %s login password 'x'; grant select on invoice to %1$s".formatted(reader));
        String file = Files.readString(home.resolve("tidemark.yaml"));
        write("tidemark.yaml", file.replace(source.url(), TestServer.as(source.url(), reader, "x")));
        Db slow = source.session().execute("begin; insert into invoice values " + OLDER);
        insert(NEWER);
        run();

        slow.execute("commit");
        run();

        assertEqual();
    }

    @Test
    void theMarkMovesOnASourceThatAlwaysHasSomeTransactionOpen() {
        invoices();
        insertDays(3);
        Db first = source.session().execute("begin; select 1");
        run();
        assertThat(mark()).isEmpty();

        source.session().execute("begin; select 1");
        first.execute("commit");
        run();

        assertThat(mark()).isEqualTo("2024-01-03T12:00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"write: upsert", "write: append", "write: append, key: []", "write: replace, key: []"})
    void aFourthRowWithTheNewestStampArrivesOnce(String write) {
        invoices("timestamptz", write);
        insert("(1, '2024-01-01Z', 1), (2, '2024-01-01Z', 1), (3, '2024-01-01Z', 1)");
        run();

        insert("(4, '2024-01-01Z', 1)");

        assertThat(rows(run(), "inserted")).isEqualTo(1);
        assertEqual();
    }

    @Test
    void futureAndInfiniteStampsLoadAndDoNotMoveTheMark() {
        invoices();
        insert("(1, '2099-01-01Z', 1), (2, 'infinity', 1), (3, '-infinity', 1), (4, '2024-01-01Z', 1)");
        run();
        assertThat(mark()).isEqualTo("2024-01-01");

        insert("(5, now(), 1)");
        run();

        assertEqual();
    }

    @ParameterizedTest
    @ValueSource(strings = {"write: upsert", "write: append, key: []"})
    void aNullStampIsLoadedOnce(String write) {
        invoices("timestamptz", write);
        insert("(1, null, 1), (2, '2024-01-01Z', 1)");
        run();
        insert("(3, null, 1)");
        run();

        assertThat(rows(run(), "inserted")).isZero();
        assertEqual();
    }

    @Test
    void aSourceThatLagsLosesNothing() {
        invoices();
        for (int day = 1; day <= 3; day++) {
            insert("(%d, '2020-01-0%1$dZ', 1)".formatted(day));
            run();
        }

        assertEqual();
        assertThat(rows(run(), "read")).isEqualTo(1);
    }

    @Test
    void rowsOfADateColumnArriveAllDayAndAcrossMidnight() {
        invoices("date", "write: append, key: []");
        insert("(1, current_date - 3, 1), (2, '2099-01-01', 1)");
        Db overnight = source.session().execute("begin; insert into invoice values (3, current_date - 2, 1)");
        insert("(4, current_date - 1, 1), (5, current_date, 1)");
        run();
        overnight.execute("commit");
        run();
        insert("(6, current_date, 1)");
        run();

        assertEqual();
    }

    @Test
    void aLocalTimestampLosesNothingWhenTheClocksGoBack() {
        source.execute("create table invoice (id integer primary key, at timestamp, total numeric)");
        write("tidemark.yaml", """
                warehouse: "%s"
                sources: {erp: {url: "%s", zone: Europe/Berlin}}
                loads: {invoices: {%s, audit: false}}
                """.formatted(warehouse.url(), source.url(), LOAD));
        String berlin = "(now() at time zone 'Europe/Berlin')";
        insert("(1, '2024-03-31 02:30', 1), (2, " + berlin + " - interval '2 minutes', 1)");
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
        try {
            tidemark("run", "invoices");
            assertThat(mark()).isEqualTo("2024-03-31T02:30");

            // As the wall clock reads just after it was set back an hour.
            insert("(3, " + berlin + " - interval '59 minutes', 1)");
            tidemark("run", "invoices");
        } finally {
            TimeZone.setDefault(before);
        }

        assertEqual();
        assertThat(warehouse.value("select at::text from fact.invoice where id = 1"))
                .isEqualTo("2024-03-31 02:30:00");
    }

    @Test
    void aLocalTimestampOfUnknownZoneIsSafeAnywhereOnEarth() {
        invoices("timestamp", "");
        insert("(1, (now() at time zone 'UTC') - interval '2 hours', 1)");
        run();

        insert("(2, now() at time zone 'Pacific/Pago_Pago', 1)");
        run();

        assertEqual();
    }

    @Test
    void lookbackReadsBehindTheMarkAndASettingWidensIt() {
        invoices("timestamptz", "lookback: 2d");
        insertDays(10);
        run();
        source.execute("update invoice set total = 0 where id in (5, 8)");

        assertThat(rows(run(), "updated")).isEqualTo(1);

        tidemark("setting", "set", "invoices.lookback", "5d");
        run();
        assertEqual();
    }

    @Test
    void startLeavesOlderRowsOut() {
        invoices("timestamptz", "start: 2024-01-03, lookback: 30d");
        insertDays(4);
        run();
        run();

        assertThat(ids()).containsExactly("3", "4");
    }

    @Test
    void aSubscriberNeedsALookback() {
        invoices();
        insertDays(2);
        source.execute("create subscription upstream connection 'dbname=none' publication everything"
                + " with (connect = false, slot_name = none)");
        try {
            assertThat(fails("run", "invoices")).contains("cannot be seen", "lookback");

            load("lookback: 1h");
            run();
            assertEqual();
        } finally {
            source.execute("drop subscription upstream");
        }
    }

    @Test
    void timeMayBeAnExpression() {
        source.execute("create table invoice (id integer primary key, made timestamptz, changed timestamptz)");
        configure("loads: {invoices: {%s}}".formatted(LOAD.replace("time: at", "time: 'coalesce(changed, made)'")));
        insert("(1, '2024-01-01Z', null), (2, '2024-01-02Z', null)");
        tidemark("run", "invoices");

        source.execute("update invoice set changed = '2024-01-03Z' where id = 1");
        tidemark("run", "invoices");

        assertEqual();
        assertThat(warehouse.count("pg_indexes where tablename = 'invoice'")).isEqualTo(2);
    }

    @Test
    void aTimeThatIsNoneIsRefusedByName() {
        invoices("text", "");
        assertThat(fails("run", "invoices")).contains("'time' is of the type text");

        configure("loads: {invoices: {%s}}".formatted(LOAD.replace("time: at", "time: att")));
        assertThat(fails("run", "invoices")).contains("unknown column 'att'. Did you mean 'at'?");
    }
}

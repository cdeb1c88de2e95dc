package dev.tidemark.surface.jmx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.daemon.DaemonScenario;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.ObjectName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every operation and attribute of the MBeans, on a daemon in this process. */
class OperationsTest extends DaemonScenario {
    @BeforeEach
    void serve() {
        source.execute("""
                create table sale (id int primary key, at timestamptz not null);
                insert into sale select n, '2024-01-01Z'::timestamptz + n * interval '1 day' from generate_series(0, 9) n
                """);
        configure("""
                loads:
                  sales: {kind: window, source: erp, table: sale, target: public.sale, time: at}
                  daily: {kind: snapshot, source: erp, table: sale, target: public.daily, backup: {folder: backups}}
                  ledger: {kind: net-change, source: erp, table: sale, batch_size: 2, exports: [{target: public.ledger}]}
                jobs:
                  nightly: {schedule: '0 0 0 1 1 ? 2099', steps: [sales, {sql: table public.missing}]}
                """);
        daemon();
    }

    private static <T> T bean(String type, String name, Class<T> face) throws JMException {
        return JMX.newMBeanProxy(
                ManagementFactory.getPlatformMBeanServer(),
                new ObjectName("tidemark:type=" + type + ",name=" + name),
                face);
    }

    @Test
    void aJobIsRunResumedAndOverridden() throws JMException {
        JobMBean job = bean("Job", "nightly", JobMBean.class);
        assertThat(job.getSchedule()).containsExactly("0 0 0 1 1 ? 2099");
        assertThat(job.getLastStartedAt()).isNull();
        assertThat(job.plan()).contains("read everything");
        job.pause();
        assertThat(job.getNextTick()).isNull();
        job.resume();
        assertThat(job.isPaused()).isFalse();

        job.run();
        awaitRuns("nightly|jmx|failed");
        assertThat(job.getLastError()).contains("public.missing");
        assertThat(job.getQueuedRuns()).isZero();
        warehouse.execute("create table public.missing ()");
        job.resumeRun();
        assertThat(job.getLastState()).isEqualTo("succeeded");

        job.setOverride("2024-01-01", "", "@late rows");
        assertThat(job.listOverrides()).contains("2024-01-01", "waiting", "@late rows");
        job.clearOverrides();
        assertThat(warehouse.rows("select state from tidemark.overrides")).containsExactly("cleared");
        assertThatThrownBy(() -> job.setOverride("", "", "")).hasMessageContaining("--from");
    }

    @Test
    void aWindowIsReloadedRepairedResetAndAdopted() throws JMException {
        LoadMBean load = bean("Load", "sales", LoadMBean.class);
        assertThat(load.getKind()).isEqualTo("window");
        assertThatThrownBy(() -> load.reload("soon", "")).hasMessageContaining("'soon' is not a time");
        load.reload("2024-01-01", "2024-01-05");
        awaitRuns("sales|jmx|succeeded");
        assertThat(warehouse.count("sale")).isEqualTo(4);

        load.reset();
        assertThat(load.getPosition()).isEqualTo("no mark yet");
        load.adopt("2024-01-08", "");
        assertThat(load.getPosition()).isEqualTo("mark 2024-01-08");
        assertThatThrownBy(load::verify).hasMessageContaining("3 differences");
        load.repair();
        assertThat(load.verify()).contains("equal");

        load.set("lookback", "2h");
        assertThat(warehouse.rows("select name, value from tidemark.settings")).containsExactly("sales.lookback|2h");
        load.set("lookback", "");
        assertThat(warehouse.count("tidemark.settings")).isZero();
        assertThatThrownBy(load::refresh).hasMessageContaining("needs a net-change load");
    }

    @Test
    void aPostingIsSkippedBroughtBackAndRestored() throws JMException {
        LoadMBean load = bean("Load", "daily", LoadMBean.class);
        assertThat(load.getSucceededAt()).isNull();
        tidemark("run", "daily");
        assertThat(load.getSucceededAt()).isNotNull();
        assertThat(load.isStale()).isFalse();
        long runId = Long.parseLong(warehouse.value("select tm_run_id from daily"));

        load.skip(runId);
        assertThat(warehouse.count("daily_latest")).isZero();
        load.reloadRunId(runId);
        assertThat(warehouse.count("daily_latest")).isEqualTo(10);

        warehouse.execute("drop table daily cascade");
        load.restore("backups");
        assertThat(warehouse.count("daily_latest")).isEqualTo(10);
    }

    @Test
    void aLedgerIsCapturedRefreshedAndBackfilled() throws JMException {
        LoadMBean load = bean("Load", "ledger", LoadMBean.class);
        load.installCapture();
        load.refresh();
        assertEqual("sale", "ledger");

        load.makeBackfill("id < 6", "at desc");
        load.moveBatch();
        assertThat(load.getBacklog()).isEqualTo(2);
        assertThat(load.backfillStatus()).contains("of 3");
        assertThat(load.cancelBackfill()).contains("Dropped 2 batches");

        load.removeCapture();
        assertThat(source.count("pg_trigger")).isZero();
    }
}

package dev.tidemark.surface.jmx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.daemon.DaemonScenario;
import dev.tidemark.testing.Jmx;
import dev.tidemark.testing.Launcher;
import dev.tidemark.testing.Launcher.Started;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Arrays;
import java.util.List;
import javax.management.JMX;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import org.junit.jupiter.api.Test;

/** This process is the JMX client of a daemon in another. */
class JmxIT extends DaemonScenario {
    private static final String CONFIG = """
            loads:
              sales: {kind: window, source: erp, table: sale, target: public.sale, time: at}
            jobs:
              nightly: {schedule: '0 0 0 1 1 ? 2099', steps: [sales]}
            """;

    private Started launch(String more) throws IOException {
        source.execute("""
                create table sale (id int primary key, at timestamptz not null);
                insert into sale select n, '2024-01-01Z'::timestamptz + n * interval '1 day' from generate_series(0, 9) n
                """);
        configure(CONFIG + more);
        return Launcher.daemon(home);
    }

    private static JMXConnector attach(Started daemon) throws Exception {
        daemon.awaitSaying("The daemon is serving");
        return Jmx.attach(daemon.process());
    }

    @Test
    void theDaemonsOwnAccountControlsRoutesJobsAndLoads() throws Exception {
        try (Started daemon = launch("");
                JMXConnector connector = attach(daemon)) {
            MBeanServerConnection beans = connector.getMBeanServerConnection();
            var route = new ObjectName("org.apache.camel:context=tidemark,type=routes,name=\"job-nightly\"");
            JobMBean job = JMX.newMBeanProxy(beans, new ObjectName("tidemark:type=Job,name=nightly"), JobMBean.class);
            LoadMBean load = JMX.newMBeanProxy(beans, new ObjectName("tidemark:type=Load,name=sales"), LoadMBean.class);

            for (List<String> pair :
                    List.of(List.of("stop", "start"), List.of("suspend", "resume"), List.of("suspend", "start"))) {
                beans.invoke(route, pair.get(0), null, null);
                assertThat(warehouse.rows("select job from tidemark.pause"))
                        .as(pair.get(0))
                        .containsExactly("nightly");
                beans.invoke(route, pair.get(1), null, null);
                assertThat(job.isPaused()).as(pair.get(1)).isFalse();
            }
            job.pause();
            eventually(() -> assertThat(beans.getAttribute(route, "State")).isEqualTo("Stopped"));
            tidemark("resume", "nightly");
            eventually(() -> assertThat(beans.getAttribute(route, "State")).isEqualTo("Started"));
            assertThat(job.getNextTick()).isEqualTo("2099-01-01T00:00:00Z");

            assertThat(job.getLastState()).isEqualTo("never");
            job.run();
            awaitRuns("nightly|jmx|succeeded");
            assertThat(job.getLastRowsWritten()).isEqualTo(10);
            assertThat(load.getState()).isEqualTo("ok");

            warehouse.execute("delete from sale where id = 3");
            assertThatThrownBy(load::verify)
                    .isExactlyInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("1 difference");
            assertShowsNoPassword(beans);
        }
    }

    private void assertShowsNoPassword(MBeanServerConnection beans) throws Exception {
        String password = warehouse.url().replaceFirst(".*password=", "");
        for (String domain : List.of("tidemark", "org.apache.camel")) {
            assertThat(beans.queryNames(new ObjectName(domain + ":*"), null))
                    .isNotEmpty()
                    .allSatisfy(name -> {
                        String[] attributes = Arrays.stream(
                                        beans.getMBeanInfo(name).getAttributes())
                                .map(MBeanAttributeInfo::getName)
                                .toArray(String[]::new);
                        assertThat(name + " " + beans.getAttributes(name, attributes))
                                .doesNotContain(password);
                    });
        }
    }

    @Test
    void aPortNeedsItsCredentialsAndFollowsEdits() throws Exception {
        int port;
        try (var free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String jmx = "jmx: {port: " + port + ", user: ops, password: %s}\n";
        try (Started daemon = launch(jmx.formatted("first-secret"))) {
            daemon.awaitSaying("The daemon is serving");
            assertThatThrownBy(() -> Jmx.logIn(port)).isInstanceOf(SecurityException.class);
            assertThat(jobs(port, "first-secret")).containsExactly("nightly");

            configure(CONFIG.replace("nightly", "daily") + jmx.formatted("second-secret"));
            eventually(() -> assertThat(warehouse.rows("select job from tidemark.schedule"))
                    .containsExactly("daily"));

            assertThat(daemon.said()).doesNotContain("JMX cannot listen");
            assertThat(jobs(port, "second-secret")).containsExactly("daily");
            assertThatThrownBy(() -> jobs(port, "first-secret")).isInstanceOf(SecurityException.class);
            assertThat(daemon.said()).doesNotContain("-secret");
        }
        configure(CONFIG + "jmx: {port: " + port + "}\n");
        assertThat(misused("daemon")).contains("'password' is missing");
    }

    private static List<String> jobs(int port, String password) throws Exception {
        try (JMXConnector connector = Jmx.logIn(port, "ops", password)) {
            return connector.getMBeanServerConnection().queryNames(new ObjectName("tidemark:type=Job,*"), null).stream()
                    .map(name -> name.getKeyProperty("name"))
                    .toList();
        }
    }
}

package dev.tidemark.surface.jmx;

import dev.tidemark.daemon.Daemon;
import dev.tidemark.daemon.Service;
import dev.tidemark.job.Faults;
import dev.tidemark.job.JmxSettings;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Keeps an MBean for each job and load, and the port if the configuration asks for one. Camel adds those of the routes. */
public final class JmxService implements Service {
    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    private final Commands commands;
    private final Set<String> registered = new HashSet<>();
    private Optional<JmxPort> port = Optional.empty();
    private @Nullable Daemon daemon;

    public JmxService(Commands commands) {
        this.commands = commands;
    }

    @Override
    public synchronized void start(Daemon started) {
        daemon = started;
        reconfigure();
    }

    @Override
    public synchronized void reconfigure() {
        Daemon running = Objects.requireNonNull(daemon);
        Map<String, Controls> wanted = new HashMap<>();
        for (String job : running.setup().jobs().keySet()) {
            wanted.put("tidemark:type=Job,name=" + job, new JobControls(running, job, commands));
        }
        for (String load : running.setup().loads().keySet()) {
            wanted.put("tidemark:type=Load,name=" + load, new LoadControls(running, load, commands));
        }
        register(wanted);
        listen(running.setup().daemon().jmx());
    }

    private void register(Map<String, Controls> wanted) {
        try {
            for (String name : Set.copyOf(registered)) {
                if (!wanted.containsKey(name)) {
                    server.unregisterMBean(new ObjectName(name));
                    registered.remove(name);
                }
            }
            for (Map.Entry<String, Controls> bean : wanted.entrySet()) {
                var name = new ObjectName(bean.getKey());
                if (!server.isRegistered(name)) {
                    server.registerMBean(bean.getValue(), name);
                    registered.add(bean.getKey());
                }
            }
        } catch (JMException e) {
            throw Faults.of(e);
        }
    }

    private void listen(Optional<JmxSettings> settings) {
        if (!settings.equals(port.map(JmxPort::settings))) {
            port.ifPresent(JmxPort::close);
            port = Optional.empty();
            port = settings.map(JmxPort::open);
        }
    }

    @Override
    public synchronized void close() {
        listen(Optional.empty());
        register(Map.of());
    }
}

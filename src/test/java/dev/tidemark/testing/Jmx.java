package dev.tidemark.testing;

import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.util.Map;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** A JMX client, for a daemon that the test has started. */
public final class Jmx {
    private Jmx() {}

    /** As {@code jconsole PID} does. */
    public static JMXConnector attach(Process process) throws Exception {
        VirtualMachine machine = VirtualMachine.attach(String.valueOf(process.pid()));
        try {
            return connect(machine.startLocalManagementAgent(), Map.of());
        } finally {
            machine.detach();
        }
    }

    /** As {@code jconsole 127.0.0.1:PORT} does, with a user and a password or with neither. */
    public static JMXConnector logIn(int port, String... credentials) throws IOException {
        return connect(
                "service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port + "/jmxrmi",
                credentials.length == 0 ? Map.of() : Map.of(JMXConnector.CREDENTIALS, credentials));
    }

    @SuppressWarnings("BanJNDI") // The server is the test's own.
    private static JMXConnector connect(String url, Map<String, ?> options) throws IOException {
        return JMXConnectorFactory.connect(new JMXServiceURL(url), options);
    }
}

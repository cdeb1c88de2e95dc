package dev.tidemark.surface.jmx;

import dev.tidemark.Failure;
import dev.tidemark.job.JmxSettings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.UnicastRemoteObject;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import javax.management.remote.JMXAuthenticator;
import javax.management.remote.JMXConnectorServer;
import javax.management.remote.JMXPrincipal;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.RMIConnectorServer;
import javax.management.remote.rmi.RMIJRMPServerImpl;
import javax.security.auth.Subject;

/** JMX on one port of one address, for those who give the credentials. Clients connect to {@code HOST:PORT}. */
record JmxPort(JmxSettings settings, Registry registry, JMXConnectorServer server) {
    /** A record, since RMI hands a port on to the next user only if their factories are equal. */
    private record Sockets(InetAddress address) implements RMIServerSocketFactory {
        @Override
        public ServerSocket createServerSocket(int port) throws IOException {
            // A port that an edit has just closed is free only once the thread that listened on it has woken.
            for (int attempt = 1; ; attempt++) {
                try {
                    return new ServerSocket(port, 0, address);
                } catch (BindException inUse) {
                    if (attempt == 40) {
                        throw inUse;
                    }
                    LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
                }
            }
        }
    }

    static JmxPort open(JmxSettings settings) {
        try {
            InetAddress address = InetAddress.getByName(settings.host());
            if (!address.isAnyLocalAddress()) {
                // RMI tells clients where to call back, and would otherwise name an address that nothing listens on.
                System.setProperty("java.rmi.server.hostname", settings.host());
            }
            var sockets = new Sockets(address);
            Map<String, Object> options = Map.of(
                    JMXConnectorServer.AUTHENTICATOR,
                    authenticator(settings),
                    // Nothing but text is deserialized for a caller who has not yet logged in.
                    RMIConnectorServer.CREDENTIALS_FILTER_PATTERN,
                    "java.lang.String;maxarray=2;!*");
            Registry registry = LocateRegistry.createRegistry(settings.port(), null, sockets);
            var remote = new RMIJRMPServerImpl(settings.port(), null, sockets, options);
            var server = new RMIConnectorServer(
                    new JMXServiceURL("rmi", settings.host(), settings.port()),
                    options,
                    remote,
                    ManagementFactory.getPlatformMBeanServer());
            server.start();
            registry.rebind("jmxrmi", remote.toStub());
            return new JmxPort(settings, registry, server);
        } catch (IOException e) {
            throw new Failure(
                    "JMX cannot listen on " + settings + ": " + (e.getCause() == null ? e : e.getCause()).getMessage(),
                    e);
        }
    }

    private static JMXAuthenticator authenticator(JmxSettings settings) {
        return credentials -> {
            if (credentials instanceof String[] given
                    && given.length == 2
                    && MessageDigest.isEqual(bytes(given[0], given[1]), bytes(settings.user(), settings.password()))) {
                return new Subject(true, Set.of(new JMXPrincipal(settings.user())), Set.of(), Set.of());
            }
            throw new SecurityException("The user or the password is wrong.");
        };
    }

    private static byte[] bytes(String user, String password) {
        return (user + "\0" + password).getBytes(StandardCharsets.UTF_8);
    }

    void close() {
        try {
            server.stop();
            UnicastRemoteObject.unexportObject(registry, true);
        } catch (IOException e) {
            throw new Failure("JMX on " + settings + " did not close: " + e.getMessage(), e);
        }
    }
}

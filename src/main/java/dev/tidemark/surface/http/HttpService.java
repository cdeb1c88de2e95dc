package dev.tidemark.surface.http;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.daemon.Daemon;
import dev.tidemark.daemon.Service;
import dev.tidemark.job.HttpSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a server listening where the configuration says. An address that cannot be had stops nothing: it is tried
 * again, so that the second daemon on a machine takes the page over when the first ends.
 */
public final class HttpService implements Service {
    private static final int MOST_CONNECTIONS = 200;

    private final ScheduledExecutorService keeper = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService requests = Executors.newCachedThreadPool();
    private Optional<HttpSettings> settings = Optional.empty();
    private @Nullable HttpServer server;
    private boolean complained;

    static {
        // The JDK's server takes its limits only from here, and by default waits for ever on a silent client.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "20");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "120");
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", String.valueOf(MOST_CONNECTIONS));
    }

    @Override
    public void start(Daemon daemon) {
        follow(daemon);
        var unused = keeper.scheduleWithFixedDelay(() -> follow(daemon), 1, 1, TimeUnit.SECONDS);
    }

    private synchronized void follow(Daemon daemon) {
        Optional<HttpSettings> wanted = daemon.setup().daemon().http();
        if (!wanted.equals(settings)) {
            stopServer();
            settings = wanted;
            complained = false;
        }
        if (server == null && !keeper.isShutdown()) {
            settings.ifPresent(where -> listen(daemon, where));
        }
    }

    private void listen(Daemon daemon, HttpSettings where) {
        var address = new InetSocketAddress(where.host(), where.port());
        try {
            // A server that fails to bind leaves its socket open, and this is tried every second.
            new ServerSocket(where.port(), 0, InetAddress.getByName(where.host())).close();
            HttpServer bound = HttpServer.create(address, 0);
            bound.setExecutor(requests);
            bound.createContext("/", new Site(daemon, new Gate(where.token())));
            bound.start();
            server = bound;
            daemon.log("The page is at http://" + where.host() + ":"
                    + bound.getAddress().getPort() + "/");
        } catch (IOException e) {
            if (!complained) {
                daemon.log("The page cannot be served at " + where + " (" + e.getMessage()
                        + "). Loads run all the same, and this daemon serves it once the address is free.");
            }
            complained = true;
        }
    }

    private void stopServer() {
        if (server != null) {
            server.stop(0);
            server = null;
        }
    }

    @Override
    public synchronized void close() {
        keeper.shutdownNow();
        stopServer();
        requests.shutdownNow();
    }
}

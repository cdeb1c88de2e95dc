package dev.tidemark.testing;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Stands before a port on the loopback address, to make it seem far away, or to let its connections go silent. */
public final class Proxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final long delay;

    /** The connections of any earlier generation are silent. */
    private final AtomicInteger generation = new AtomicInteger();

    private volatile CountDownLatch dropped = new CountDownLatch(0);

    /** No bytes mean the end of the stream. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Chunk(byte[] bytes, long due) {}

    public Proxy(int port, Duration roundTrip) throws IOException {
        delay = roundTrip.toNanos() / 2;
        untilClosed(() -> {
            while (true) {
                Socket client = listener.accept();
                try {
                    Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
                    forward(client, server);
                    forward(server, client);
                } catch (ConnectException serverIsDown) {
                    client.close();
                }
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The same URL, by way of this proxy. */
    public String before(String url) {
        return url.replaceFirst(":\\d+/", ":" + port() + "/");
    }

    /** From now on the connections that are open pass nothing on, not even that one end has closed. New ones work. */
    public void silence() {
        dropped = new CountDownLatch(1);
        generation.incrementAndGet();
    }

    /** Closes the silent connections that either end has since tried to use or to close. */
    public void dropSilent() {
        dropped.countDown();
    }

    private void forward(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        int born = generation.get();
        BlockingQueue<Chunk> underWay = new ArrayBlockingQueue<>(1024);
        untilClosed(() -> {
            try {
                InputStream in = from.getInputStream();
                byte[] buffer = new byte[65_536];
                for (int read = in.read(buffer); read > 0; read = in.read(buffer)) {
                    underWay.put(new Chunk(Arrays.copyOf(buffer, read), System.nanoTime() + delay));
                }
            } finally {
                underWay.put(new Chunk(new byte[0], 0));
            }
            return null;
        });
        untilClosed(() -> {
            try (to) {
                for (Chunk chunk = next(underWay, born); chunk.bytes().length > 0; chunk = next(underWay, born)) {
                    while (chunk.due() - System.nanoTime() > 0) {
                        LockSupport.parkNanos(chunk.due() - System.nanoTime());
                    }
                    to.getOutputStream().write(chunk.bytes());
                }
            }
            return null;
        });
    }

    private Chunk next(BlockingQueue<Chunk> underWay, int born) throws InterruptedException {
        Chunk chunk = underWay.take();
        if (born != generation.get()) {
            dropped.await();
            return new Chunk(new byte[0], 0);
        }
        return chunk;
    }

    /** A closed socket ends the work with an exception, which the programs at either end see for themselves. */
    private void untilClosed(Callable<Void> work) {
        var unused = threads.submit(work);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}

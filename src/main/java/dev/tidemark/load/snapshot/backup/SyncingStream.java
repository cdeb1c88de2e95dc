package dev.tidemark.load.snapshot.backup;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Writes a file that is on disk once this closes. The disk works while rows still come, so little is left for the end. */
final class SyncingStream extends OutputStream {
    private static final long BYTES_A_SYNC = 32 << 20;

    private final FileChannel channel;
    private CompletableFuture<Void> syncing = CompletableFuture.completedFuture(null);
    private long unsynced;

    SyncingStream(FileChannel channel) {
        this.channel = channel;
    }

    @Override
    public void write(int single) throws IOException {
        write(new byte[] {(byte) single});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
            unsynced += channel.write(rest);
        }
        if (unsynced >= BYTES_A_SYNC && syncing.isDone()) {
            unsynced = 0;
            // Chained, so that a failure is kept: the kernel reports one only once.
            syncing = syncing.thenRunAsync(this::sync);
        }
    }

    private void sync() {
        try {
            channel.force(true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        if (!channel.isOpen()) {
            return;
        }
        try (channel) {
            syncing.thenRun(this::sync).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failed) {
                throw failed.getCause();
            }
            throw e;
        }
    }
}

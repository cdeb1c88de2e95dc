package dev.tidemark.route;

import dev.tidemark.daemon.Daemon;
import org.apache.camel.Exchange;
import org.apache.camel.spi.ExceptionHandler;
import org.jspecify.annotations.Nullable;

/** The bean {@code faults}: where the daemon's routes and consumers report, in place of a stack trace. */
public record FaultBean(Daemon daemon) implements ExceptionHandler {
    @Override
    public void handleException(Throwable fault) {
        daemon.stumbled(fault);
    }

    @Override
    public void handleException(@Nullable String message, Throwable fault) {
        handleException(fault);
    }

    @Override
    public void handleException(@Nullable String message, @Nullable Exchange exchange, Throwable fault) {
        handleException(fault);
    }
}

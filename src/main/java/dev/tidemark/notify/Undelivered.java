package dev.tidemark.notify;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.List;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A receiver did not take an alert. It keeps no cause: libraries and servers quote addresses in theirs. */
public final class Undelivered extends Failure {
    private static final long serialVersionUID = 1L;

    private final boolean refused;

    /** @param refused whether the fault lies with this one message, so that later ones may get through */
    Undelivered(String reason, boolean refused) {
        super(reason);
        this.refused = refused;
    }

    static Undelivered unreachable(Exception fault) {
        return new Undelivered(reason(ExceptionUtils.getThrowableList(fault)), false);
    }

    private static String reason(List<Throwable> causes) {
        if (has(causes, UnknownHostException.class) || has(causes, UnresolvedAddressException.class)) {
            return "its host name is unknown";
        }
        if (has(causes, HttpTimeoutException.class) || has(causes, SocketTimeoutException.class)) {
            return "it did not answer within " + Words.span(Channel.PATIENCE);
        }
        if (has(causes, SSLException.class)) {
            return "TLS failed: Java does not trust its certificate for that host name, or the port speaks no TLS";
        }
        return has(causes, ConnectException.class) ? "it takes no connection" : "it broke off the exchange";
    }

    private static boolean has(List<Throwable> causes, Class<?> type) {
        return causes.stream().anyMatch(type::isInstance);
    }

    boolean isRefused() {
        return refused;
    }
}

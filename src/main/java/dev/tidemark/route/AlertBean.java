package dev.tidemark.route;

import dev.tidemark.control.Events;
import dev.tidemark.notify.Round;
import dev.tidemark.notify.Undelivered;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;

/** The bean {@code alerts} of {@code routes/notify.yaml}. */
public final class AlertBean {
    public boolean takeNext(Round round, Exchange exchange) {
        Optional<Events.Logged> next = round.next();
        next.ifPresent(event -> exchange.getMessage().setHeader("event", event.id()));
        return next.isPresent();
    }

    public void send(Round round, Exchange exchange) {
        round.send();
        SqlEndpoints.use(exchange, round.warehouse());
        exchange.getMessage().setHeader("filters", round.receiver().filterIds());
    }

    public void postpone(Round round, @ExchangeProperty(Exchange.EXCEPTION_CAUGHT) Undelivered why) {
        round.postpone(why);
    }
}

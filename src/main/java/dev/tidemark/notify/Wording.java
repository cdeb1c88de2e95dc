package dev.tidemark.notify;

import dev.tidemark.control.Events;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** How an alert reads to a person, in a chat or a mail. */
final class Wording {
    /** Slack cuts a message at 4,000 characters. */
    private static final int LONGEST_CHAT_MESSAGE = 3000;

    private Wording() {}

    /** {@code Tidemark run.failed: nightly, invoices}. */
    static String headline(Events.Logged event) {
        String subjects = String.join(
                ", ",
                Stream.of(event.job(), event.load()).filter(Objects::nonNull).toList());
        return "Tidemark " + event.name() + (subjects.isEmpty() ? "" : ": " + subjects);
    }

    /** With the three characters escaped through which Slack text could become a link or call a whole channel. */
    static String chat(Events.Logged event) {
        return (headline(event) + "\n" + StringUtils.abbreviate(event.message(), LONGEST_CHAT_MESSAGE))
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}

package dev.tidemark.notify;

import dev.tidemark.control.Fingerprint;
import java.util.ArrayList;
import java.util.List;

/** A webhook or a mailbox, with every filter that names it. An event that matches several is sent once. */
public final class Receiver {
    private final String label;
    final Channel channel;
    final List<Filter> filters = new ArrayList<>();

    /** @param entry where in the list {@code notify} it first stands, from 1 */
    Receiver(int entry, Channel channel) {
        this.label = "notify " + entry + " (" + channel.kind() + ")";
        this.channel = channel;
    }

    void wants(List<String> events, List<String> jobs, List<String> loads) {
        var filter = new Filter(Fingerprint.of(channel.identity(), events, jobs, loads), events, jobs, loads);
        if (!filters.contains(filter)) {
            filters.add(filter);
        }
    }

    public List<String> filterIds() {
        return filters.stream().map(Filter::id).toList();
    }

    /** What logs, the page and the metrics call it, in place of its address. */
    @Override
    public String toString() {
        return label;
    }
}

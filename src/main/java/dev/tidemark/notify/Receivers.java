package dev.tidemark.notify;

import dev.tidemark.Words;
import dev.tidemark.config.Config;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import dev.tidemark.control.Event;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** Reads the key {@code notify}. */
public final class Receivers {
    private static final Shape<List<Value>> WORDS = Shape.listOf(Shape.located(Shape.TEXT));
    private static final Key<List<Value>> EVENTS = new Key<>(
            "events", WORDS, "Names of events, in which `*` stands for any text. Default: every warning and error.");
    private static final Key<List<Value>> JOBS = new Key<>("jobs", WORDS, "Only events of runs of these jobs.");
    private static final Key<List<Value>> LOADS = new Key<>("loads", WORDS, "Only events of these loads.");
    private static final Key<List<Value>> TO = new Key<>(
            "to", WORDS, "Where to send them: `https://...`, or `smtp://HOST?to=ADDRESS` or `smtps://...` for mail.");
    private static final List<Key<?>> KEYS = List.of(EVENTS, JOBS, LOADS, TO);

    public static final Key<Value> NOTIFY = new Key<>(
            "notify",
            Shape.located(Shape.listOf(Shape.section(KEYS))),
            "Which events go to which webhooks and mailboxes.");

    private Receivers() {}

    public static List<Receiver> read(Config config, Collection<String> jobs, Collection<String> loads) {
        List<Value> entries = config.top().find(NOTIFY).map(Value::items).orElse(List.of());
        Map<String, Receiver> receivers = new LinkedHashMap<>();
        var faults = new ConfigFault.Collector();
        for (int i = 0; i < entries.size(); i++) {
            int index = i;
            faults.attempt(() -> {
                Section entry = entries.get(index).section(KEYS);
                for (Key<List<Value>> key : List.of(EVENTS, JOBS, LOADS, TO)) {
                    if (entry.find(key).filter(List::isEmpty).isPresent()) {
                        throw entry.fault(key, "with an empty '" + key.name() + "', nothing would ever be sent.");
                    }
                }
                for (Value to : entry.require(TO)) {
                    for (Channel channel : to.parse(to.url(), Receivers::channels)) {
                        receivers
                                .computeIfAbsent(channel.identity(), unused -> new Receiver(index + 1, channel))
                                .wants(
                                        events(entry),
                                        names(entry, JOBS, "job", jobs),
                                        names(entry, LOADS, "load", loads));
                    }
                }
            });
        }
        faults.throwAny();
        return List.copyOf(receivers.values());
    }

    private static List<Channel> channels(String address) {
        Url url = Url.parse(address);
        return url.scheme().startsWith("http") ? List.of(new Webhook(url)) : Mailbox.of(url);
    }

    private static List<String> events(Section entry) {
        return entry.find(EVENTS)
                .map(patterns -> patterns.stream().flatMap(Receivers::matching))
                .orElseGet(() -> Arrays.stream(Event.values())
                        .filter(event -> !event.isRoutine())
                        .map(Event::label))
                .distinct()
                .sorted()
                .toList();
    }

    private static Stream<String> matching(Value pattern) {
        List<String> all = Arrays.stream(Event.values()).map(Event::label).toList();
        List<String> matching = all.stream()
                .filter(name -> FilenameUtils.wildcardMatch(name, pattern.text()))
                .toList();
        if (matching.isEmpty()) {
            throw pattern.fault(Words.unknown("event", pattern.text(), all));
        }
        return matching.stream();
    }

    private static List<String> names(Section entry, Key<List<Value>> key, String what, Collection<String> valid) {
        return entry.get(key, List.of()).stream()
                .map(name -> name.among(what, valid))
                .sorted()
                .toList();
    }
}

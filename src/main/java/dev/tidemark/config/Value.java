package dev.tidemark.config;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A node of a YAML file that knows where it stands. Scalars are taken as typed: {@code 007} and {@code no} stay text. */
public final class Value {
    private final YamlFile file;
    private final Node node;

    Value(YamlFile file, Node node) {
        this.file = file;
        this.node = node;
    }

    /** A member of a mapping. */
    public record Entry(Value key, Value value) {}

    public ConfigFault fault(String message) {
        return file.fault(node.getStartMark(), message);
    }

    public boolean isMapping() {
        return node instanceof MappingNode;
    }

    public boolean isBlank() {
        return node.getTag().equals(Tag.NULL);
    }

    public String text() {
        return parse(typed(), new Placeholders(file.environment())::text);
    }

    /** As {@link #text}, but a password from the environment is escaped, so that it may hold any character. */
    public String url() {
        return parse(typed(), new Placeholders(file.environment())::url);
    }

    /** The text with its placeholders still in it. */
    public String typed() {
        if (!(node instanceof ScalarNode scalar)) {
            throw fault("expected one value here. Put quotes around text that begins with { or [ or holds ': '.");
        }
        return scalar.getValue();
    }

    /** The text as a parser reads it; the parser's complaint gets this value's place. */
    public <T> T parse(Function<String, T> parser) {
        return parse(text(), parser);
    }

    public <T> T parse(String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (Failure failure) {
            throw fault(String.valueOf(failure.getMessage()));
        }
    }

    /** The text, which must be one of the valid words. */
    public String among(String what, Collection<String> valid) {
        String word = text();
        if (!valid.contains(word)) {
            throw fault(Words.unknown(what, word, valid));
        }
        return word;
    }

    /** The items of a list. Anything else is a list of one. */
    public List<Value> items() {
        return node instanceof SequenceNode sequence
                ? sequence.getValue().stream()
                        .map(item -> new Value(file, item))
                        .toList()
                : List.of(this);
    }

    /** The members of a mapping, by name and in order. */
    public Map<String, Entry> entries() {
        if (!(node instanceof MappingNode mapping)) {
            throw fault("expected lines of the form 'name: value' here.");
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            var key = new Value(file, tuple.getKeyNode());
            if (entries.put(key.text(), new Entry(key, new Value(file, tuple.getValueNode()))) != null) {
                throw key.fault(Words.quoted(key.text()) + " is given twice.");
            }
        }
        return entries;
    }

    /** A mapping that may hold only the given keys. */
    public Section section(List<Key<?>> keys) {
        var faults = new ConfigFault.Collector();
        Section section = section(keys, faults);
        faults.throwAny();
        return section;
    }

    /** The same, where other keys are collected as faults and reading goes on. */
    public Section section(List<Key<?>> keys, ConfigFault.Collector faults) {
        return new Section(this, keys, faults);
    }
}

package dev.tidemark.load.runid;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What each kind of target should hold, worked out from scratch from what is staged and not skipped. */
final class HistoryModel {
    final TreeMap<Long, Map<Integer, String>> staged = new TreeMap<>();
    final Set<Long> skipped = new HashSet<>();

    private Map<Long, Map<Integer, String>> counted() {
        var counted = new TreeMap<>(staged);
        counted.keySet().removeAll(skipped);
        return counted;
    }

    List<String> satellite(boolean full) {
        List<String> versions = new ArrayList<>();
        Map<Integer, String> current = new HashMap<>();
        counted().forEach((runId, rows) -> {
            rows.forEach((key, value) -> {
                if (!value.equals(current.put(key, value))) {
                    versions.add(key + "=" + value + "@" + runId);
                }
            });
            for (int key : Set.copyOf(current.keySet())) {
                if (full && !rows.containsKey(key)) {
                    current.remove(key);
                    versions.add(key + " deleted@" + runId);
                }
            }
        });
        return versions;
    }

    List<String> hub() {
        Map<Integer, String> first = new HashMap<>();
        counted()
                .forEach((runId, rows) ->
                        rows.forEach((key, value) -> first.putIfAbsent(key, key + "=" + value + "@" + runId)));
        return List.copyOf(first.values());
    }

    List<String> append() {
        List<String> all = new ArrayList<>();
        counted().forEach((runId, rows) -> rows.forEach((key, value) -> all.add(key + "=" + value + "@" + runId)));
        return all;
    }
}

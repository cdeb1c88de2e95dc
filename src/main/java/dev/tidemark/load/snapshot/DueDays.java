package dev.tidemark.load.snapshot;

import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.config.Shape;
import dev.tidemark.config.Value;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The days on which a posting is due, and so can be missed, where a load names them itself. */
record DueDays(Set<String> words) {
    private static final List<String> WEEK = List.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");
    private static final String LAST = "last";

    static final Key<List<Value>> KEY = new Key<>(
            "days",
            Shape.listOf(Shape.located(Shape.TEXT)),
            "The days that count as missed without a posting: `mon` to `sun`, days of the month, `last`. Default: those of its schedule.");

    static Optional<DueDays> read(Section section) {
        List<String> valid = Stream.of(
                        WEEK.stream(),
                        Stream.of(LAST),
                        IntStream.rangeClosed(1, 31).mapToObj(String::valueOf))
                .flatMap(words -> words)
                .toList();
        return section.find(KEY)
                .map(days -> new DueDays(
                        days.stream().map(day -> day.among("day", valid)).collect(Collectors.toSet())));
    }

    boolean include(LocalDate day) {
        return words.contains(WEEK.get(day.getDayOfWeek().getValue() - 1))
                || words.contains(String.valueOf(day.getDayOfMonth()))
                || (words.contains(LAST) && day.getDayOfMonth() == day.lengthOfMonth());
    }
}

package dev.tidemark.surface.http.page;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.config.Times;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Optional;

/** What follows the {@code ?} of a page's address. Its values are numbers and dates, which need no decoding. */
record Query(String text) {
    boolean has(String name) {
        return value(name).isPresent();
    }

    /** Where a list goes on from. */
    long before() {
        return value("before").map(Query::id).orElse(Long.MAX_VALUE);
    }

    Optional<LocalDate> date() {
        return value("date").map(Times::date);
    }

    /** The same list, from further back. */
    String older(long before) {
        String rest = text.replaceAll("(^|&)before=[^&]*", "").replaceFirst("^&", "");
        return "?" + rest + (rest.isEmpty() ? "" : "&") + "before=" + before;
    }

    static long id(String digits) {
        if (!digits.matches("[0-9]{1,18}")) {
            throw new Misuse(Words.quoted(digits) + " is not the number of a run or an event.");
        }
        return Long.parseLong(digits);
    }

    private Optional<String> value(String name) {
        return Arrays.stream(text.split("&", -1))
                .filter(part -> part.equals(name) || part.startsWith(name + "="))
                .map(part -> part.substring(Math.min(part.length(), name.length() + 1)))
                .findFirst();
    }
}

package dev.tidemark.transfer;

import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import dev.tidemark.database.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds few differences that lie all over a table, where most buckets have one. Both databases stream a hash for each row,
 * in the order of the value that they are dealt by, and only the rows of the values that disagree need to move.
 */
record Scatter(Session source, String ofSource, Session warehouse, String ofTarget, Buckets by, List<Column> columns) {
    /** The values end up in a statement. */
    private static final int MOST_CHARACTERS = 8_000_000;

    private static final int PAYS_BELOW_ONE_IN = 8;

    /** What a pass found. It is not {@code listed} if the values were too many, or one had no literal. */
    private static final class Found {
        final List<String> values = new ArrayList<>();
        boolean nulls;
        boolean listed = true;
        long characters;
        Checksum source = Checksum.NONE;

        /** @param times how many such passes the whole table would take */
        boolean pays(double times) {
            return listed
                    && (long) values.size() * PAYS_BELOW_ONE_IN <= source.rows()
                    && characters * times <= MOST_CHARACTERS;
        }

        void add(ValueSums side) {
            if (side.isAtNull()) {
                nulls = true;
            } else if (listed) {
                Optional<String> text = side.text();
                characters += text.map(String::length).orElse(0) + 3;
                listed = text.isPresent() && characters <= MOST_CHARACTERS;
                text.ifPresent(values::add);
            }
        }
    }

    /** Nothing if too much differs, which a look at the probed buckets may show early. */
    Optional<Checksums.Suspects> suspects() {
        Optional<ValueSums.Form> form = ValueSums.Form.of(by.type());
        if (form.isEmpty() || source == warehouse) {
            return Optional.empty();
        }
        List<Integer> probe = by.probe();
        if (!probe.isEmpty() && !pass(by.condition(probe), form.get()).pays((double) by.count() / probe.size())) {
            return Optional.empty();
        }
        Found all = pass("true", form.get());
        String condition = "(%s = any(%s::%s[])%s)"
                .formatted(
                        by.value(),
                        Quote.array(all.values),
                        by.type(),
                        all.nulls ? " or " + by.value() + " is null" : "");
        return all.listed ? Optional.of(new Checksums.Suspects(condition, all.source)) : Optional.empty();
    }

    private Found pass(String condition, ValueSums.Form form) {
        var found = new Found();
        try (var left = new ValueSums(source, hashes(ofSource, condition), form);
                var right = new ValueSums(warehouse, hashes(ofTarget, condition), form)) {
            boolean moreLeft = left.advance();
            boolean moreRight = right.advance();
            while (moreLeft || moreRight) {
                int order = !moreRight ? -1 : !moreLeft ? 1 : left.compareValue(right);
                if (order != 0 || !left.agreesWith(right)) {
                    found.add(order <= 0 ? left : right);
                }
                moreLeft = order <= 0 ? left.advance() : moreLeft;
                moreRight = order >= 0 ? right.advance() : moreRight;
            }
            found.source = left.total();
        }
        return found;
    }

    private String hashes(String query, String condition) {
        return "select %s::%s, %s from (%s) tm_rows where %s order by 1"
                .formatted(by.value(), by.type(), RowHash.of(columns), query, condition);
    }
}

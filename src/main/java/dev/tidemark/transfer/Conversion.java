package dev.tidemark.transfer;

import dev.tidemark.Failure;
import dev.tidemark.Words;
import dev.tidemark.database.Column;
import dev.tidemark.database.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes values from the source's types to those of an existing target, and refuses any that would not survive. */
public final class Conversion {
    private static final Set<String> WITHOUT_EQUALITY = Set.of("xml", "point", "polygon", "jsonpath");

    private record Pair(Column source, Column stored) {
        Column wire() {
            return source.onWire();
        }

        boolean sameType() {
            return wire().bareType().equals(stored.bareType());
        }

        boolean keepsAll() {
            return Types.holds(stored.type(), source.type())
                    || (sameType() && stored.type().equals(stored.bareType()));
        }

        String converted() {
            return source.sql() + via() + "::" + stored.type();
        }

        /** MariaDB's boolean is a smallint, and PostgreSQL casts only an integer to its own. */
        private String via() {
            return source.type().equals("smallint") && stored.type().equals("boolean") ? "::integer" : "";
        }

        /** A value survives if converting it back gives it again. */
        String isLost() {
            String type = wire().bareType();
            String comparable = type.equals("json") ? "::jsonb" : WITHOUT_EQUALITY.contains(type) ? "::text" : "";
            return converted() + via() + "::" + type + comparable + " is distinct from " + source.sql() + "::" + type
                    + comparable;
        }
    }

    private final Target target;
    private final List<Pair> pairs = new ArrayList<>();

    private Conversion(Target target, List<Column> columns) {
        this.target = target;
        List<Column> stored = target.stored(columns);
        for (int i = 0; i < columns.size(); i++) {
            pairs.add(new Pair(columns.get(i), stored.get(i)));
        }
    }

    /** For columns that the target {@link Target#written writes}. */
    public static Conversion of(Target target, List<Column> columns) {
        return new Conversion(target, columns);
    }

    boolean isNone() {
        return pairs.stream().allMatch(pair -> pair.source().portable() && pair.sameType() && pair.keepsAll());
    }

    /** Whether equal rows have the same bytes on the wire from both sides, so that checksums can tell. */
    boolean keepsBytes() {
        return pairs.stream().allMatch(pair -> pair.sameType() || !pair.source().portable());
    }

    /** A select list that gives each column under its name, in the target's type. */
    public String selectList() {
        return pairs.stream()
                .map(pair -> pair.converted() + " as " + pair.source().sql())
                .collect(Collectors.joining(", "));
    }

    /** Stops if a value in {@code from}, a warehouse table or subquery with the source's columns, would change. */
    public void refuseLoss(String from) {
        Session warehouse = target.warehouse();
        for (Pair pair : pairs) {
            if (pair.keepsAll()) {
                continue;
            }
            String lost = "select %s::text, %s::text from %s where %s limit 1"
                    .formatted(pair.source().sql(), pair.converted(), from, pair.isLost());
            warehouse
                    .first(lost, row -> Words.quoted(row.text(1)) + " would become " + Words.quoted(row.text(2)))
                    .ifPresent(change -> {
                        throw new Failure(("in the column %s of %s, which is %s, the value %s. The batch was rolled"
                                        + " back. To keep it, run: alter table %s alter column %1$s type %s;")
                                .formatted(
                                        pair.source().sql(),
                                        target.name(),
                                        pair.stored().type(),
                                        change,
                                        target.sql(),
                                        pair.wire().type()));
                    });
        }
    }
}

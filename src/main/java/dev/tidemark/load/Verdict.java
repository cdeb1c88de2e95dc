package dev.tidemark.load;

import dev.tidemark.Words;
import dev.tidemark.database.TableName;
import dev.tidemark.transfer.Difference;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How one target compares with what it should hold.
 *
 * @param repair plans the mending, outside any batch; asked only when there are differences
 */
public record Verdict(Outcome outcome, Supplier<List<Piece>> repair) {
    /**
     * What the comparison found.
     *
     * @param extra rows that only the target has, and should not
     * @param kept rows that only the target has, because the load never deletes
     * @param details the first few differences in words, and anything else that a reader should know
     */
    public record Outcome(
            String target, long compared, long missing, long changed, long extra, long kept, List<String> details) {
        public static final int MOST_EXAMPLES = 20;

        /** Call it inside the transaction that found the difference. */
        public static Outcome of(TableName target, Difference found, boolean keepsExtra) {
            return new Outcome(
                    target.toString(),
                    found.read(),
                    found.missing(),
                    found.changed(),
                    keepsExtra ? 0 : found.extra(),
                    keepsExtra ? found.extra() : 0,
                    found.examples(MOST_EXAMPLES, !keepsExtra));
        }

        public static Outcome equal(TableName target, long compared, String... details) {
            return new Outcome(target.toString(), compared, 0, 0, 0, 0, List.of(details));
        }

        public static Outcome missingTable(TableName target, long rows) {
            return new Outcome(target.toString(), rows, rows, 0, 0, 0, List.of("the table does not exist"));
        }

        /** With one more thing that a reader should know. */
        public Outcome noting(String detail) {
            return new Outcome(
                    target,
                    compared,
                    missing,
                    changed,
                    extra,
                    kept,
                    Stream.concat(details.stream(), Stream.of(detail)).toList());
        }

        public long differences() {
            return missing + changed + extra;
        }

        @Override
        public String toString() {
            String result = differences() == 0
                    ? "equal"
                    : "%s missing, %s changed, %s extra"
                            .formatted(Words.number(missing), Words.number(changed), Words.number(extra));
            return target + ": " + Words.count(compared, "row") + " compared, " + result
                    + (kept > 0 ? "; " + Words.number(kept) + " kept that the source no longer has" : "")
                    + details.stream().map(detail -> "\n  " + detail).collect(Collectors.joining());
        }
    }
}

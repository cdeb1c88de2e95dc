package dev.tidemark.transfer;

import dev.tidemark.database.CopyRows;
import dev.tidemark.database.Row;
import dev.tidemark.database.Session;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One side's rows as a stream of checksums: one for each value of an expression, ascending, with NULL last. */
final class ValueSums implements AutoCloseable {
    private static final int COPY_HEADER = 19;
    private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);

    /** How a type's binary form sorts, and how to spell a value: nothing for one, such as infinity, with no plain form. */
    record Form(boolean signed, Function<ByteBuffer, Optional<String>> text) {
        private static final Form TEXT = new Form(
                false, bytes -> Optional.of(StandardCharsets.UTF_8.decode(bytes).toString()));
        private static final Map<String, Form> BY_TYPE = Map.of(
                "integer", new Form(true, bytes -> Optional.of(String.valueOf(bytes.getInt()))),
                "bigint", new Form(true, bytes -> Optional.of(String.valueOf(bytes.getLong()))),
                "uuid", new Form(false, bytes -> Optional.of(new UUID(bytes.getLong(), bytes.getLong()).toString())),
                "text", TEXT,
                "character varying", TEXT,
                "timestamp without time zone", new Form(true, Form::time),
                "timestamp with time zone", new Form(true, bytes -> time(bytes).map(utc -> utc + "+00")));

        static Optional<Form> of(String type) {
            return Optional.ofNullable(BY_TYPE.get(type));
        }

        private static Optional<String> time(ByteBuffer bytes) {
            return Optional.of(EPOCH.plus(bytes.getLong(), ChronoUnit.MICROS))
                    .filter(time -> time.getYear() >= 1 && time.getYear() <= 9999)
                    .map(Row::text);
        }
    }

    private final CopyRows rows;
    private final Form form;
    private @Nullable ByteBuffer ahead;
    private byte @Nullable [] value;
    private long count;
    private long sum;
    private long totalCount;
    private long totalSum;
    private boolean begun;

    /** Sets the server going. The query gives the value and the row's hash, ordered by the value. */
    ValueSums(Session session, String query, Form form) {
        this.rows = session.copy().out("copy (" + query + ") to stdout (format binary)");
        this.form = form;
    }

    /** Moves to the next value. False when there is none. */
    boolean advance() {
        if (!begun) {
            begun = true;
            ahead = read(COPY_HEADER);
        }
        count = 0;
        sum = 0;
        for (ByteBuffer row = ahead; row != null; row = ahead) {
            int length = row.getInt(row.position());
            int from = row.arrayOffset() + row.position() + Integer.BYTES;
            if (count == 0) {
                value = length < 0 ? null : Arrays.copyOfRange(row.array(), from, from + length);
            } else if (value == null
                    ? length >= 0
                    : length < 0 || !Arrays.equals(value, 0, value.length, row.array(), from, from + length)) {
                break;
            }
            count++;
            sum += row.getLong(row.limit() - Long.BYTES);
            ahead = read(0);
        }
        totalCount += count;
        totalSum += sum;
        return count > 0;
    }

    private @Nullable ByteBuffer read(int skip) {
        byte[] bytes = rows.next();
        if (bytes == null) {
            return null;
        }
        ByteBuffer row = ByteBuffer.wrap(bytes).position(skip);
        boolean trailer = row.getShort() < 0;
        return trailer ? read(0) : row;
    }

    /** Of the rows passed so far. */
    Checksum total() {
        return new Checksum(totalCount, totalSum);
    }

    boolean isAtNull() {
        return value == null;
    }

    Optional<String> text() {
        return Optional.ofNullable(value).map(ByteBuffer::wrap).flatMap(form.text());
    }

    /** Below zero if this side's value comes first. */
    int compareValue(ValueSums other) {
        if (value == null || other.value == null) {
            return Boolean.compare(value == null, other.value == null);
        }
        return form.signed() && value[0] != other.value[0]
                ? Byte.compare(value[0], other.value[0])
                : Arrays.compareUnsigned(value, other.value);
    }

    boolean agreesWith(ValueSums other) {
        return count == other.count && sum == other.sum;
    }

    @Override
    public void close() {
        rows.close();
    }
}

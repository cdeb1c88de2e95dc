package dev.tidemark.transfer;

import dev.tidemark.database.Column;
import dev.tidemark.database.Row;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;

/** The number of some rows and the sum of their {@link RowHash}es, which wraps round at 64 bits. */
public record Checksum(long rows, long hashes) {
    static final Checksum NONE = new Checksum(0, 0);

    /** Of all that a target holds. It equals that of a source which the target agrees with, where checksums can tell. */
    public static Checksum of(Target target) {
        List<Column> columns = target.columns();
        List<Column> hashed = Conversion.of(target, columns).keepsBytes() ? columns : target.stored(columns);
        return target.warehouse()
                .one("select " + aggregates(hashed) + " from " + target.sql() + " tm_rows", Checksum::read);
    }

    /** The start of a select list over {@code tm_rows}, for {@link #read}. */
    static String aggregates(List<Column> columns) {
        return "count(*), coalesce(sum(" + RowHash.of(columns) + "), 0)";
    }

    static Checksum read(Row row) throws SQLException {
        return new Checksum(row.number(1), new BigInteger(row.text(2)).longValue());
    }

    Checksum plus(Checksum other) {
        return new Checksum(rows + other.rows, hashes + other.hashes);
    }
}

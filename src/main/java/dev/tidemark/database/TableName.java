package dev.tidemark.database;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.config.Shape;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's name. Without a schema, the database's search path finds it. */
public record TableName(@Nullable String schema, String name) {
    /** A table in the warehouse that a load writes. Without a schema it is in {@code public}. */
    public static final Shape<TableName> TARGET = Shape.parsed(TableName::target);

    /** The most bytes that PostgreSQL keeps of a name. */
    public static final int LONGEST = 63;

    private static final String PART = "(\"(?:[^\"\\x00]|\"\")++\"|[^\".\\x00]++)";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);
    private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

    /** Reads a name as PostgreSQL does: a part without double quotes is folded to lower case. */
    public static TableName parse(String text) {
        return parse(text, true);
    }

    public static TableName parse(String text, boolean fold) {
        Matcher parts = NAME.matcher(text.strip());
        if (!parts.matches()) {
            throw new Misuse(
                    Words.quoted(text) + " is not a table's name. Write schema.table, or schema.\"Odd Name\".");
        }
        return new TableName(parts.group(1) == null ? null : part(parts.group(1), fold), part(parts.group(2), fold));
    }

    private static String part(String typed, boolean fold) {
        if (typed.startsWith("\"")) {
            return typed.substring(1, typed.length() - 1).replace("\"\"", "\"");
        }
        return fold
                ? CAPITAL.matcher(typed)
                        .replaceAll(letter -> Character.toString(letter.group().charAt(0) + 'a' - 'A'))
                : typed;
    }

    private static TableName target(String text) {
        TableName typed = parse(text);
        String schema = typed.schema == null ? "public" : typed.schema;
        if (schema.equals("tidemark")) {
            throw new Misuse("the schema tidemark is Tidemark's own. Put the target in another.");
        }
        return new TableName(fitting(schema), fitting(typed.name));
    }

    /** The table that this name means as a target. */
    public TableName orInPublic() {
        return schema == null ? new TableName("public", name) : this;
    }

    /** The name of a view or table that belongs with this one, such as {@code <target>_current}. */
    public TableName withSuffix(String suffix) {
        return new TableName(schema, fitting(name + suffix));
    }

    /** PostgreSQL would cut a longer name without a word, and two names could become one. */
    private static String fitting(String name) {
        if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST) {
            throw new Misuse(Words.quoted(name) + " is longer than PostgreSQL's limit of 63 bytes for a name.");
        }
        return name;
    }

    public String sql() {
        return (schema == null ? "" : Quote.name(schema) + ".") + Quote.name(name);
    }

    /** The name as a user would type it. */
    @Override
    public String toString() {
        return (schema == null ? "" : shown(schema) + ".") + shown(name);
    }

    private static String shown(String part) {
        return part.matches("[a-z_][a-z0-9_]*") ? part : Quote.name(part);
    }
}

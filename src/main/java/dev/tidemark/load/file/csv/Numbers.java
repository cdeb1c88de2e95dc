package dev.tidemark.load.file.csv;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers. Marks between thousands are read only once {@code decimal} has said which mark is which. */
final class Numbers implements ValueReader {
    static final int ANY_SCALE = Integer.MAX_VALUE;

    private static final Pattern WITH_POINT = grammar("\\.", ",");
    private static final Pattern WITH_COMMA = grammar(",", ".");
    private static final Pattern SPECIAL = Pattern.compile("(?i)nan|[-+]?inf(inity)?");
    private static final int MOST_INTEGER_DIGITS = 19;
    private static final int LONGEST_CHECKED = 2000;

    private final @Nullable Character decimal;
    private final char mark;
    private final int scale;

    Numbers(@Nullable Character decimal, int scale) {
        this.decimal = decimal;
        this.mark = decimal == null ? '.' : decimal;
        this.scale = scale;
    }

    private static Pattern grammar(String mark, String other) {
        return Pattern.compile("(?<sign>[-+\u2212])?(?=" + mark + "?\\d)"
                + "(?<whole>[1-9]\\d{0,2}(?<group>[" + other
                + " \u00A0\u202F'\u2019])\\d{3}(?:\\k<group>\\d{3})*+|\\d*+)"
                + "(?:" + mark + "(?<fraction>\\d*+))?(?<exponent>[eE][-+]?\\d{1,4})?");
    }

    /** Whether a number could as well be a thousand times more: {@code 1.234}. */
    static boolean couldBeThousands(String value) {
        int point = value.indexOf('.');
        int first = value.startsWith("-") ? 1 : 0;
        return point > first
                && point - first <= 3
                && value.length() == point + 4
                && value.charAt(first) != '0'
                && value.chars().skip(point + 1L).allMatch(Character::isDigit);
    }

    @Override
    public String read(String value) {
        int markAt = -1;
        for (int i = value.charAt(0) == '-' ? 1 : 0; i < value.length(); i++) {
            char next = value.charAt(i);
            if (next == mark && markAt < 0) {
                markAt = i;
            } else if (next < '0' || next > '9') {
                return respell(value);
            }
        }
        if (markAt < 0 ? scale < 0 : scale <= 0 || value.length() - markAt - 1 > scale) {
            return respell(value);
        }
        return mark == '.' ? value : value.replace(mark, '.');
    }

    private String respell(String value) {
        if (SPECIAL.matcher(value).matches()) {
            return value;
        }
        Matcher parts = (mark == '.' ? WITH_POINT : WITH_COMMA).matcher(value);
        if (!parts.matches() || (decimal == null && parts.group("group") != null)) {
            throw new BadValue(refusal(value));
        }
        String sign = parts.group("sign");
        String fraction = parts.group("fraction");
        String exponent = parts.group("exponent");
        String plain = (sign == null || sign.equals("+") ? "" : "-")
                + parts.group("whole").replaceAll("\\D", "")
                + (fraction == null ? "" : "." + fraction)
                + (exponent == null ? "" : exponent);
        return scale == ANY_SCALE ? plain : unrounded(plain);
    }

    private String unrounded(String plain) {
        if (plain.length() > LONGEST_CHECKED) {
            throw new BadValue("it has more digits than the column holds.");
        }
        if (scale <= 0 && decimal == null && couldBeThousands(plain)) {
            throw new BadValue(ambiguous());
        }
        BigDecimal number = new BigDecimal(plain).stripTrailingZeros();
        if (number.signum() != 0 && number.scale() > scale) {
            throw new BadValue(
                    scale == 0
                            ? "it is not a whole number."
                            : "it would be rounded: the column keeps " + scale + " decimal places.");
        }
        return number.scale() < -MOST_INTEGER_DIGITS ? number.toString() : number.toPlainString();
    }

    private String refusal(String value) {
        if (!WITH_POINT.matcher(value).matches() && !WITH_COMMA.matcher(value).matches()) {
            return "it is not a number.";
        }
        return decimal == null ? ambiguous() : "it is not a number with `decimal: \"" + decimal + "\"`.";
    }

    static String ambiguous() {
        return "the number is ambiguous. Set `decimal` to \".\" or \",\", whichever stands before a fraction.";
    }
}

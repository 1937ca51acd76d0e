package dev.tideline.common.db.mysql;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;

/**
 * Which numbers MySQL's {@code json} gives back unchanged. It keeps a whole number in 64 bits and any other as a
 * double, which it prints with the fewest digits. Older servers, such as 8.0, do not always find the nearest double.
 */
enum JsonNumbers {
    NEAREST_DOUBLE,
    APPROXIMATE_DOUBLE;

    /** True on a server that finds the nearest double. */
    static final String PROBE = "CAST(JSON_EXTRACT('[9.204938554384977]', '$[0]') AS CHAR) = '9.204938554384977'";

    private static final int EXACT_BITS = 53;
    private static final int SAFE_DIGITS = 15;

    boolean keeps(String literal) {
        BigDecimal number = new BigDecimal(literal);
        if (number.signum() == 0) {
            return true;
        }
        if (literal.chars().allMatch(character -> character == '-' || Character.isDigit(character))
                && number.unscaledValue().bitLength() <= (number.signum() < 0 ? Long.SIZE - 1 : Long.SIZE)) {
            return true;
        }
        BigDecimal magnitude = number.abs();
        double nearest = Math.abs(Double.parseDouble(literal));
        return nearest >= Double.MIN_NORMAL
                && Double.isFinite(nearest)
                && (magnitude.precision() <= SAFE_DIGITS
                        || new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(magnitude) == 0)
                && (this == NEAREST_DOUBLE || isApproximatedAs(nearest, magnitude, literal));
    }

    /**
     * Such a server gathers digits exactly while they fit in a double, then in floating point up to the 18th, or the 17th
     * after "0.", and scales them by a power of ten. A longer whole part goes another way, and is not trusted.
     */
    private static boolean isApproximatedAs(double nearest, BigDecimal number, String literal) {
        String digits = number.unscaledValue().toString();
        String whole = literal.replace("-", "").split("[.eE]", -1)[0];
        int count = 0;
        long exact = 0;
        while (count < digits.length() && exact < 1L << EXACT_BITS) {
            exact = exact * 10 + (digits.charAt(count++) - '0');
        }
        if (whole.length() > count) {
            return false;
        }
        double gathered = (double) exact;
        while (count < Math.min(digits.length(), whole.equals("0") ? 17 : 18)) {
            gathered = gathered * 10 + (digits.charAt(count++) - '0');
        }
        int exponent = digits.length() - count - number.scale();
        double power = Double.parseDouble("1e" + Math.abs(exponent));
        return (exponent < 0 ? gathered / power : gathered * power) == nearest;
    }
}

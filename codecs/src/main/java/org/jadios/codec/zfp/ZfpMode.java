package org.jadios.codec.zfp;

import java.util.List;

/**
 * The four limits at which zfp stops coding a zfp block. Its modes (accuracy, precision, rate and reversible) each set one
 * or two of them, and its expert mode all.
 *
 * @param leastBits a zfp block is padded to this size
 * @param mostBits a zfp block is truncated to this size
 * @param planes the most bit planes
 * @param leastExponent the exponent of the smallest bit worth coding
 */
record ZfpMode(int leastBits, int mostBits, int planes, int leastExponent) {
    /** No zfp block needs more bits than this. */
    static final int ALL_BITS = 16_658;

    static final int ALL_PLANES = 64;

    /** The exponent of the smallest double. A lower limit stands for the reversible mode. */
    static final int ALL_EXPONENTS = -1074;

    static final ZfpMode UNLIMITED = new ZfpMode(1, ALL_BITS, ALL_PLANES, ALL_EXPONENTS);

    /** The parameters that choose a mode, in the order in which ADIOS2 numbered them before 2.8. */
    static final List<String> KEYS = List.of("accuracy", "precision", "rate");

    /** Returns the mode that one of {@link #KEYS} chooses. Any other key sets no limit. */
    static ZfpMode of(String key, double value, ZfpField field) {
        return switch (key) {
            case "accuracy" -> accuracy(value);
            case "precision" -> precision(value);
            case "rate" -> rate(value, field.number, field.ndim);
            default -> UNLIMITED;
        };
    }

    private static ZfpMode accuracy(double tolerance) {
        if (tolerance > 0) {
            // The scaling makes a subnormal tolerance normal.
            int exponent = tolerance < 1 ? Math.getExponent(tolerance * 0x1p64) - 64 : Math.getExponent(tolerance);
            return new ZfpMode(1, ALL_BITS, ALL_PLANES, exponent);
        }
        return UNLIMITED;
    }

    static ZfpMode precision(double planes) {
        return planes >= 1 && planes < ALL_PLANES ? new ZfpMode(1, ALL_BITS, (int) planes, ALL_EXPONENTS) : UNLIMITED;
    }

    /** A zfp block has room for its exponent at any rate. */
    private static ZfpMode rate(double bitsPerValue, ZfpNumber number, int ndim) {
        return fixedSize(Math.max(1 + number.exponentBits, (int) Math.floor((1 << (2 * ndim)) * bitsPerValue + 0.5)));
    }

    static ZfpMode fixedSize(int bits) {
        return new ZfpMode(bits, bits, ALL_PLANES, ALL_EXPONENTS);
    }

    /** Returns whether all zfp blocks have one size, so that each can be found without reading the others. */
    boolean isFixedRate() {
        return leastBits == mostBits;
    }

    boolean isReversible() {
        return leastExponent < ALL_EXPONENTS;
    }

    /** Returns the number of bit planes that are coded of floating-point values below 2 to the given power. */
    int planesFor(int exponent, int ndim) {
        return Math.min(planes, Math.max(0, exponent - leastExponent + 2 * ndim + 2));
    }
}

package org.jadios.codec.zfp;

import java.nio.ByteBuffer;

/**
 * Encodes zfp blocks of floats or doubles for one thread, in the form that {@link ZfpDecoder} reads, and checks what a
 * reader will get. zfp itself does not keep its error bound for every input, so each value is decoded again here:
 *
 * <ul>
 *   <li>Accuracy: it is within the tolerance, rounded down to a power of two.
 *   <li>Precision: its error is at most {@code 2^(e + 2 * ndim + 2 - planes)}, where all values of the zfp block are below
 *       {@code 2^e}. That bound is never taken below four units in the last place of the largest, nor below the numbers
 *       that zfp reads as zero.
 *   <li>Rate: there is no bound, and the value only has to be finite. A rate that leaves no bit after the exponent would
 *       turn every value into zero, so it takes only zeros.
 * </ul>
 */
final class ZfpBlockEncoder {
    private static final long INFINITY = 0x7ff0000000000000L;

    private final ZfpNumber number;
    private final int ndim;
    private final ZfpMode mode;
    private final ZfpTransform transform;
    private final BitPlanes planes;
    private final double[] values;
    private final long[] integers;
    private final long[] coefficients;
    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;

    ZfpBlockEncoder(ZfpNumber number, int ndim, ZfpMode mode) {
        this.number = number;
        this.ndim = ndim;
        this.mode = mode;
        values = new double[1 << (2 * ndim)];
        integers = new long[values.length];
        transform = new ZfpTransform(number, ndim);
        planes = new BitPlanes(values.length);
        coefficients = new long[values.length];
    }

    /** Appends all zfp blocks of a box of little-endian elements. Returns false at the first that fails the check. */
    boolean encode(ByteBuffer plain, ZfpBox box, BitOutput out) {
        for (int zfpBlock = 0; zfpBlock < box.zfpBlocks(); zfpBlock++) {
            int origin = box.locate(zfpBlock);
            long largest = load(plain, origin, box.offsets());
            if (largest >= INFINITY || !encodeLoaded(largest, box, out)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the least value that readers get of all that was encoded. */
    double min() {
        return min;
    }

    /** Returns the greatest such value. */
    double max() {
        return max;
    }

    /** Returns the bits of the largest magnitude, as a double. Those of NaN are above those of infinity. */
    private long load(ByteBuffer plain, int origin, int[] offsets) {
        long largest = 0;
        for (int i = 0; i < values.length; i++) {
            int at = origin + offsets[i];
            values[i] = number.bytes == Double.BYTES ? plain.getDouble(at) : plain.getFloat(at);
            long excess = (Double.doubleToRawLongBits(values[i]) & Long.MAX_VALUE) - largest;
            // Without a branch, which the processor could not predict.
            largest += excess & ~(excess >> 63);
        }
        return largest;
    }

    private boolean encodeLoaded(long largest, ZfpBox box, BitOutput out) {
        out.reserve(ZfpMode.ALL_BITS);
        int start = out.position();
        int exponent = Math.max((int) (largest >>> 52) - (Double.MAX_EXPONENT - 1), 1 - number.bias());
        int count = largest == 0 ? 0 : Math.min(number.bits(), mode.planesFor(exponent, ndim));
        if (count == 0) {
            out.writeZeros(mode.leastBits());
            widen(0);
            return true;
        }
        quantize(exponent);
        transform.forward(integers, coefficients, -1L << -count);
        out.write(2L * (exponent + number.bias()) + 1, 1 + number.exponentBits);
        int end = start + mode.mostBits();
        planes.write(coefficients, Long.SIZE - count, end, out);
        if (!mode.isFixedRate()) {
            return decodesWithin(tolerance(exponent), exponent, box);
        }
        out.writeZeros(end - out.position());
        out.truncate(end);
        return mode.mostBits() > 1 + number.exponentBits && decodesWithin(Double.MAX_VALUE, exponent, box);
    }

    private void quantize(int exponent) {
        // For tiny doubles the factor would overflow, so it is applied in two parts.
        int shift = number.bits() - 2 - exponent;
        double first = ZfpNumber.powerOfTwo(shift / 2);
        double second = ZfpNumber.powerOfTwo(shift - shift / 2);
        int up = Long.SIZE - number.bits();
        for (int i = 0; i < values.length; i++) {
            integers[i] = (long) (values[i] * first * second) << up;
        }
    }

    private double tolerance(int exponent) {
        if (mode.leastExponent() > ZfpMode.ALL_EXPONENTS) {
            return ZfpNumber.powerOfTwo(mode.leastExponent());
        }
        int digits = number.bits() - number.exponentBits;
        int smallest = 2 - number.bias() - digits;
        int relative = Math.max(2 * ndim + 2 - mode.planes(), 2 - digits);
        return ZfpNumber.powerOfTwo(Math.max(exponent + relative, smallest + number.bits() - 3));
    }

    private boolean decodesWithin(double tolerance, int exponent, ZfpBox box) {
        transform.inverse(coefficients, integers);
        double unit = number.unit(exponent);
        for (int i = 0; i < values.length; i++) {
            double decoded = number.value(integers[i], unit);
            double error = decoded - values[i];
            // An error that equals the tolerance may have been rounded down to it.
            if (Math.abs(error) >= tolerance && (Math.abs(error) > tolerance || decoded - error != values[i])) {
                return false;
            }
            if ((decoded < min || decoded > max) && !box.isPadding(i)) {
                widen(decoded);
            }
        }
        return true;
    }

    private void widen(double decoded) {
        min = Math.min(min, decoded);
        max = Math.max(max, decoded);
    }
}

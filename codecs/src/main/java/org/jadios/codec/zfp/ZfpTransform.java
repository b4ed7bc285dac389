package org.jadios.codec.zfp;

/**
 * zfp's decorrelating transform of the integers of one zfp block, and the order and negabinary form in which it codes the
 * resulting coefficients. The transform is a lifting scheme on every line of four, along each axis in turn.
 */
final class ZfpTransform {
    private final int size;
    private final int[] order;
    private final long mask;
    private final long negabinary;

    ZfpTransform(ZfpNumber number, int ndim) {
        order = ZfpOrder.of(ndim);
        size = order.length;
        mask = number.mask;
        negabinary = 0xaaaaaaaaaaaaaaaaL & mask;
    }

    /** Computes the coefficients, and keeps only the bits of {@code kept}. Overwrites the integers. */
    void forward(long[] integers, long[] coefficients, long kept) {
        for (int stride = 1; stride < size; stride *= 4) {
            for (int line = 0; line < size / 4; line++) {
                lift(integers, first(line, stride), stride, mask);
            }
        }
        for (int i = 0; i < size; i++) {
            coefficients[i] = ((integers[order[i]] + negabinary) ^ negabinary) & kept;
        }
    }

    /** Undoes {@link #forward}, up to its rounding. */
    void inverse(long[] coefficients, long[] integers) {
        reorder(coefficients, integers);
        for (int stride = size / 4; stride >= 1; stride /= 4) {
            for (int line = 0; line < size / 4; line++) {
                unlift(integers, first(line, stride), stride, mask);
            }
        }
    }

    /** Undoes the transform of the reversible mode, which takes differences of up to the third order. */
    void inverseReversible(long[] coefficients, long[] integers) {
        reorder(coefficients, integers);
        for (int stride = size / 4; stride >= 1; stride /= 4) {
            for (int line = 0; line < size / 4; line++) {
                int at = first(line, stride);
                for (int from = 3; from >= 1; from--) {
                    for (int i = from; i < 4; i++) {
                        integers[at + i * stride] += integers[at + (i - 1) * stride];
                    }
                }
            }
        }
    }

    private void reorder(long[] coefficients, long[] integers) {
        for (int i = 0; i < size; i++) {
            integers[order[i]] = (coefficients[i] ^ negabinary) - negabinary;
        }
    }

    /** Returns the index at which a line along the axis of the given stride begins. */
    private static int first(int line, int stride) {
        return line + 3 * (line & -stride);
    }

    private static void lift(long[] values, int at, int stride, long mask) {
        long a = values[at];
        long b = values[at + stride];
        long c = values[at + 2 * stride];
        long d = values[at + 3 * stride];
        a = (a + d) >> 1 & mask;
        d -= a;
        c = (c + b) >> 1 & mask;
        b -= c;
        a = (a + c) >> 1 & mask;
        c -= a;
        d = (d + b) >> 1 & mask;
        b -= d;
        d += b >> 1 & mask;
        b -= d >> 1 & mask;
        values[at] = a;
        values[at + stride] = b;
        values[at + 2 * stride] = c;
        values[at + 3 * stride] = d;
    }

    private static void unlift(long[] values, int at, int stride, long mask) {
        long a = values[at];
        long b = values[at + stride];
        long c = values[at + 2 * stride];
        long d = values[at + 3 * stride];
        b += d >> 1 & mask;
        d -= b >> 1 & mask;
        b += d;
        d = 2 * d - b;
        c += a;
        a = 2 * a - c;
        b += c;
        c = 2 * c - b;
        d += a;
        a = 2 * a - d;
        values[at] = a;
        values[at + stride] = b;
        values[at + 2 * stride] = c;
        values[at + 3 * stride] = d;
    }
}

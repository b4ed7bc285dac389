package org.jadios.codec.zfp;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Decodes zfp blocks, for one thread. A zfp block has four values a side, in one to four dimensions. It is stored as the
 * {@link BitPlanes} of its {@linkplain ZfpTransform transformed} integers, after this:
 *
 * <pre>
 * floating point  one bit, which is 0 if all values are zero and nothing follows; the exponent that the values share
 * reversible      the same, but with a second bit before the exponent, which is 1 if there is none because the integers
 *                 are the values' own bits; then, for integer types too, the number of planes less 1
 * </pre>
 */
final class ZfpDecoder {
    /** The exponent of a zfp block whose integers are the bits of its floating-point values. */
    private static final int OWN_BITS = Integer.MAX_VALUE;

    private final ZfpNumber number;
    private final int ndim;
    private final ZfpMode mode;
    private final ZfpTransform transform;
    private final BitPlanes planes;
    private final long[] coefficients;
    private final long[] integers;

    // Of the zfp block that was read last.
    private boolean zero;
    private int exponent;

    ZfpDecoder(ZfpNumber number, int ndim, ZfpMode mode) {
        this.number = number;
        this.ndim = ndim;
        this.mode = mode;
        integers = new long[1 << (2 * ndim)];
        transform = new ZfpTransform(number, ndim);
        planes = new BitPlanes(integers.length);
        coefficients = new long[integers.length];
    }

    /** Decodes the zfp blocks of a box from one number up to another, into the box's little-endian elements. */
    void decode(BitInput in, ZfpBox box, int from, int to, ByteBuffer plain) {
        for (int zfpBlock = from; zfpBlock < to; zfpBlock++) {
            skip(in);
            if (zero) {
                Arrays.fill(integers, 0);
            } else {
                planes.join(coefficients);
                if (mode.isReversible()) {
                    transform.inverseReversible(coefficients, integers);
                } else {
                    transform.inverse(coefficients, integers);
                }
            }
            int origin = box.locate(zfpBlock);
            store(plain, origin, box.offsets());
        }
    }

    /** Reads the next zfp block, and does not compute its values. */
    void skip(BitInput in) {
        int start = in.position();
        boolean floating = number.exponentBits > 0;
        zero = floating && in.read(1) == 0;
        exponent = 0;
        if (!zero) {
            int count = mode.planes();
            if (floating) {
                boolean ownBits = mode.isReversible() && in.read(1) == 1;
                exponent = ownBits ? OWN_BITS : in.read(number.exponentBits) - number.bias();
            }
            if (mode.isReversible()) {
                count = in.read(Integer.numberOfTrailingZeros(number.bits())) + 1;
            } else if (floating) {
                count = mode.planesFor(exponent, ndim);
            }
            int lowestPlane = Long.SIZE - Math.min(count, number.bits());
            // zfp subtracts the header from the limit without a sign, so a limit that the header passes is none.
            boolean limited = mode.mostBits() < ZfpMode.ALL_BITS && in.position() - start <= mode.mostBits();
            planes.read(in, lowestPlane, limited ? start + mode.mostBits() : Integer.MAX_VALUE);
        }
        in.endZfpBlock(Math.max(in.position(), (long) start + mode.leastBits()));
    }

    /** A value that pads the zfp block has the offset of an earlier one, so the values are stored last to first. */
    private void store(ByteBuffer plain, int origin, int[] offsets) {
        if (number.exponentBits == 0 || exponent == OWN_BITS) {
            // A floating-point value has a sign and a magnitude, and an integer is in two's complement.
            long magnitude = exponent == OWN_BITS ? Long.MAX_VALUE : 0;
            for (int i = integers.length - 1; i >= 0; i--) {
                long bits = integers[i] ^ (integers[i] >> 63 & magnitude);
                if (number.bytes == Long.BYTES) {
                    plain.putLong(origin + offsets[i], bits);
                } else {
                    plain.putInt(origin + offsets[i], (int) (bits >> 32));
                }
            }
            return;
        }
        double unit = number.unit(exponent);
        for (int i = integers.length - 1; i >= 0; i--) {
            double value = number.value(integers[i], unit);
            if (number.bytes == Double.BYTES) {
                plain.putDouble(origin + offsets[i], value);
            } else {
                plain.putFloat(origin + offsets[i], (float) value);
            }
        }
    }
}

package org.jadios.codec.zfp;

import java.util.zip.DataFormatException;
import org.jadios.UnsupportedException;

/**
 * zfp's own header, which HDF5's zfp filter stores once for all chunks, as its parameters of 32 bits. The first parameter
 * has the versions of zfp and the filter. The others are this series of bits:
 *
 * <pre>
 * bits  field
 *   32  "zfp" and the version of the stream's format, 5
 *    2  the {@link ZfpNumber}
 *    2  the number of dimensions less 1
 *   48  the extents less 1, the fastest first, in equal shares
 *   12  the mode: below 2048 the bits of a zfp block less 1; below 2176 the planes plus 2047; 2176 reversible; below 4095
 *       the least exponent plus 3251
 *   52  only after 4095: the least and most bits less 1 (15 each), the planes less 1 (7), the least exponent plus 16495
 * </pre>
 */
record ZfpFilterHeader(ZfpField field, ZfpMode mode) {
    /** zfp 1.0.1, its format 5, and the filter 1.1.1. */
    private static final long VERSIONS = 0x1010_5_111L;

    private static final int MAGIC = 'z' | 'f' << 8 | 'p' << 16;
    private static final int FORMAT = 5;
    private static final int SHAPE_BITS = 48;
    private static final int FIRST_PRECISION = 2048;
    private static final int REVERSIBLE = 2176;
    private static final int EXPONENT_BIAS = REVERSIBLE + 1 - ZfpMode.ALL_EXPONENTS;
    private static final int EXPERT = 4095;
    private static final int EXPERT_EXPONENT_BIAS = 16_495;

    static ZfpFilterHeader decode(long[] parameters) throws DataFormatException {
        int magic = parameters.length < 4 ? 0 : (int) parameters[1];
        if ((Integer.reverseBytes(magic) & 0xffffff) == MAGIC) {
            throw new UnsupportedException("jadios cannot decode zfp from a big-endian writer");
        } else if ((magic & 0xffffff) != MAGIC) {
            throw new DataFormatException("its zfp filter has no header");
        } else if (magic >>> 24 != FORMAT) {
            throw new UnsupportedException(
                    "The chunk has version " + (magic >>> 24) + " of zfp's format, and jadios reads 5");
        }
        long word = join(parameters, 2);
        long[] extents = new long[(int) (word >>> 2 & 3) + 1];
        int share = SHAPE_BITS / extents.length;
        for (int d = 0; d < extents.length; d++) {
            extents[d] = (word >>> (4 + d * share) & ~(-1L << share)) + 1;
        }
        ZfpField field = new ZfpField(ZfpNumber.ofCode((int) word & 3), extents);
        int mode = (int) (word >>> 52);
        if (mode == EXPERT && parameters.length < 6) {
            throw new DataFormatException("the header of its zfp filter ends early");
        }
        return new ZfpFilterHeader(field, mode == EXPERT ? expertMode(join(parameters, 4)) : shortMode(mode));
    }

    /** Decodes parameters that are known to be sound. */
    static ZfpFilterHeader decodeSound(long[] parameters) {
        try {
            return decode(parameters);
        } catch (DataFormatException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static long join(long[] parameters, int low) {
        return (parameters[low] & 0xffffffffL) | parameters[low + 1] << 32;
    }

    private static ZfpMode shortMode(int code) {
        if (code < FIRST_PRECISION) {
            return ZfpMode.fixedSize(code + 1);
        } else if (code < REVERSIBLE) {
            return ZfpMode.precision(code + 1 - FIRST_PRECISION);
        }
        return new ZfpMode(1, ZfpMode.ALL_BITS, ZfpMode.ALL_PLANES, code - EXPONENT_BIAS);
    }

    private static ZfpMode expertMode(long bits) {
        return new ZfpMode(
                (int) (bits & 0x7fff) + 1,
                (int) (bits >>> 15 & 0x7fff) + 1,
                (int) (bits >>> 30 & 0x7f) + 1,
                (int) (bits >>> 37 & 0x7fff) - EXPERT_EXPONENT_BIAS);
    }

    /** Returns whether the header has room for these extents. */
    static boolean holds(long[] extents) {
        for (long extent : extents) {
            if (extent > 1L << (SHAPE_BITS / extents.length)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the filter's parameters. */
    long[] encode() {
        long word = field.number.code | (field.ndim - 1) << 2;
        for (int d = 0; d < field.ndim; d++) {
            word |= (field.extent(d) - 1) << (4 + d * (SHAPE_BITS / field.ndim));
        }
        int code = shortCode();
        word |= (long) code << 52;
        long magic = MAGIC | FORMAT << 24;
        if (code != EXPERT) {
            return new long[] {VERSIONS, magic, word & 0xffffffffL, word >>> 32};
        }
        long expert = (mode.leastBits() - 1)
                | (mode.mostBits() - 1L) << 15
                | (mode.planes() - 1L) << 30
                | (long) (mode.leastExponent() + EXPERT_EXPONENT_BIAS) << 37;
        return new long[] {VERSIONS, magic, word & 0xffffffffL, word >>> 32, expert & 0xffffffffL, expert >>> 32};
    }

    /** jadios writes only modes with one limit. */
    private int shortCode() {
        if (mode.isFixedRate()) {
            return mode.mostBits() <= FIRST_PRECISION ? mode.mostBits() - 1 : EXPERT;
        } else if (mode.planes() < ZfpMode.ALL_PLANES) {
            return FIRST_PRECISION + mode.planes() - 1;
        }
        return mode.leastExponent() == ZfpMode.ALL_EXPONENTS
                ? EXPERT
                : Math.min(EXPERT, mode.leastExponent() + EXPONENT_BIAS);
    }
}

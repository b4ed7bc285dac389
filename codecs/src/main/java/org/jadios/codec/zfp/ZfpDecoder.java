package org.jadios.codec.zfp;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jadios.codec.Payload;
import org.jadios.codec.SegmentedBytes;

/**
 * Decodes a zfp bit stream of one to four dimensions. The array, which zfp calls a field, is divided into zfp blocks of
 * four values a side. Each zfp block is stored as a common exponent (for floating types) and its transform coefficients
 * in negabinary. The coefficients come bit plane by bit plane, and each plane is run-length coded. Bits come least
 * significant first.
 */
final class ZfpDecoder {
    private static final int LEAST_EXPONENT = -1074;
    private static final int BUFFER = 32 * 1024;

    /**
     * The limits at which the encoder stopped coding a zfp block. They follow from the operation's accuracy, precision
     * or rate.
     *
     * @param planes the most bit planes
     * @param leastExponent the exponent of the smallest bit worth coding
     * @param bits the exact size of each zfp block, or -1 if sizes vary
     */
    record Limits(int planes, int leastExponent, int bits) {
        static final Limits NONE = new Limits(64, LEAST_EXPONENT, -1);

        static Limits accuracy(double tolerance) {
            if (tolerance > 0) {
                // The scaling makes a subnormal tolerance normal.
                int exponent = tolerance < 1 ? Math.getExponent(tolerance * 0x1p64) - 64 : Math.getExponent(tolerance);
                return new Limits(64, exponent, -1);
            }
            return NONE;
        }

        static Limits precision(double planes) {
            return planes >= 1 && planes < 64 ? new Limits((int) planes, LEAST_EXPONENT, -1) : NONE;
        }

        static Limits rate(double bitsPerValue, int ndim) {
            return new Limits(64, LEAST_EXPONENT, Math.max(0, (int)
                    Math.floor((1 << (2 * ndim)) * bitsPerValue + 0.5)));
        }
    }

    private final Payload stream;
    private final int ndim;
    private final long[] extents = {1, 1, 1, 1};
    private final int width;
    private final int exponentBits;
    private final Limits limits;
    private final int[] order;
    private final long[] coefficients;
    private final long[] zfpBlock;

    private final ByteBuffer input;
    private long fetched;
    private long word;
    private int inWord;
    private long consumed;

    /** Prepares for a field of the given extents, the fastest first, and elements of {@code width} bytes. */
    ZfpDecoder(Payload stream, long[] field, int width, boolean floating, Limits limits) {
        this.stream = stream;
        this.ndim = field.length;
        System.arraycopy(field, 0, extents, 0, ndim);
        this.width = width;
        int ofFloating = width == 4 ? 8 : 11;
        this.exponentBits = floating ? ofFloating : 0;
        this.limits = limits;
        this.order = ZfpOrder.of(ndim);
        this.coefficients = new long[order.length];
        this.zfpBlock = new long[order.length];
        this.input = ByteBuffer.allocate(BUFFER).order(ByteOrder.LITTLE_ENDIAN).limit(0);
    }

    void decode(SegmentedBytes into) {
        for (long w = 0; w < extents[3]; w += 4) {
            for (long z = 0; z < extents[2]; z += 4) {
                for (long y = 0; y < extents[1]; y += 4) {
                    for (long x = 0; x < extents[0]; x += 4) {
                        decodeZfpBlock();
                        store(into, x, y, z, w);
                    }
                }
            }
        }
        // The stream has no checksum, but damage or a wrong shape rarely makes the decoder end exactly at its end.
        long unused = stream.size() - (consumed + 7) / 8;
        if (unused >= Long.BYTES) {
            throw stream.damaged(unused + " bytes are left after its last tile");
        }
    }

    private void store(SegmentedBytes into, long x, long y, long z, long w) {
        int columns = (int) Math.min(4, extents[0] - x);
        for (int line = 0; line < zfpBlock.length / 4; line++) {
            long atY = y + (line & 3);
            long atZ = z + (line >> 2 & 3);
            long atW = w + (line >> 4);
            if (atY < extents[1] && atZ < extents[2] && atW < extents[3]) {
                long first = ((atW * extents[2] + atZ) * extents[1] + atY) * extents[0] + x;
                for (int i = 0; i < columns; i++) {
                    into.putElement((first + i) * width, width, zfpBlock[4 * line + i]);
                }
            }
        }
    }

    /** Leaves the bits of the next zfp block's elements in {@link #zfpBlock}. */
    private void decodeZfpBlock() {
        int header = exponentBits == 0 ? 0 : exponentBits + 1;
        long end = limits.bits < 0 ? Long.MAX_VALUE : consumed + Math.max(limits.bits, header);
        if (exponentBits == 0) {
            decodeIntegers(limits.planes, end);
        } else if (bit() == 0) {
            Arrays.fill(zfpBlock, 0);
        } else {
            int exponent = 1 - (1 << (exponentBits - 1));
            for (int i = 0; i < exponentBits; i++) {
                exponent += (int) bit() << i;
            }
            decodeIntegers(Math.min(limits.planes, exponent - limits.leastExponent + 2 * ndim + 2), end);
            scale(exponent - 8 * width + 2);
        }
        while (limits.bits >= 0 && consumed < end) {
            bit();
        }
    }

    private void decodeIntegers(int planes, long end) {
        int size = zfpBlock.length;
        int bits = 8 * width;
        Arrays.fill(coefficients, 0);
        int significant = 0;
        for (int plane = bits - 1; plane >= Math.max(0, bits - planes) && consumed < end; plane--) {
            int known = (int) Math.min(significant, end - consumed);
            for (int i = 0; i < known; i++) {
                coefficients[i] |= bit() << plane;
            }
            while (significant < size && consumed < end && bit() != 0) {
                while (significant < size - 1 && consumed < end && bit() == 0) {
                    significant++;
                }
                coefficients[significant++] |= 1L << plane;
            }
        }
        long negabinary = 0xaaaaaaaaaaaaaaaaL;
        for (int i = 0; i < size; i++) {
            zfpBlock[order[i]] = wrap((coefficients[i] ^ negabinary) - negabinary);
        }
        for (int stride = size / 4; stride >= 1; stride /= 4) {
            for (int group = 0; group < size; group += 4 * stride) {
                for (int i = group; i < group + stride; i++) {
                    untransform(i, stride);
                }
            }
        }
    }

    private void untransform(int at, int stride) {
        long a = zfpBlock[at];
        long b = zfpBlock[at + stride];
        long c = zfpBlock[at + 2 * stride];
        long d = zfpBlock[at + 3 * stride];
        b = wrap(b + (d >> 1));
        d -= b >> 1;
        b += d;
        d = 2 * d - b;
        c += a;
        a = 2 * a - c;
        b += c;
        c = 2 * c - b;
        d += a;
        a = 2 * a - d;
        zfpBlock[at] = wrap(a);
        zfpBlock[at + stride] = wrap(b);
        zfpBlock[at + 2 * stride] = wrap(c);
        zfpBlock[at + 3 * stride] = wrap(d);
    }

    private long wrap(long value) {
        return width == 4 ? (int) value : value;
    }

    /** The factor is rounded to the element type before the product, as zfp does, even where it underflows. */
    private void scale(int exponent) {
        double factor = Math.scalb(1.0, exponent);
        for (int i = 0; i < zfpBlock.length; i++) {
            zfpBlock[i] = width == 4
                    ? Float.floatToRawIntBits((float) zfpBlock[i] * (float) factor)
                    : Double.doubleToRawLongBits((double) zfpBlock[i] * factor);
        }
    }

    private long bit() {
        if (inWord == 0) {
            refill();
        }
        long bit = word & 1;
        word >>>= 1;
        inWord--;
        consumed++;
        return bit;
    }

    private void refill() {
        if (!input.hasRemaining()) {
            if (fetched == stream.size()) {
                throw stream.damaged("it ends before its last tile");
            }
            stream.read(fetched, input.clear().limit((int) Math.min(BUFFER, stream.size() - fetched)));
            fetched += input.flip().remaining();
        }
        inWord = input.remaining() >= Long.BYTES ? Long.SIZE : Byte.SIZE;
        word = inWord == Long.SIZE ? input.getLong() : input.get();
    }
}

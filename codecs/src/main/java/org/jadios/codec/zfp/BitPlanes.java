package org.jadios.codec.zfp;

import java.util.Arrays;

/**
 * Writes and reads the coefficients of one zfp block as bit planes, from the highest down. Plane k has bit k of every
 * coefficient.
 *
 * <p>A coefficient is significant once it, or a later one, has had a one. A plane begins with the bits of the significant
 * coefficients. Then, until all are significant, a flag says whether the plane has another one. If so, the bits up to that
 * one follow, except that the last coefficient's is implied.
 */
final class BitPlanes {
    private final int size;

    /** The bits of a plane that one word holds: all, or 64. */
    private final int width;

    /**
     * The coefficients with each square of {@code width} bits a side transposed. Plane k of the coefficients from {@code width
     * * g} on begins in word {@code width * g + k % width}, at bit {@code k - k % width}.
     */
    private final long[] words;

    /** The last plane that {@link #read} reached. */
    private int lowestRead;

    BitPlanes(int size) {
        this.size = size;
        width = Math.min(size, Long.SIZE);
        words = new long[size];
    }

    /**
     * Writes the planes of at most 64 coefficients from 63 down to {@code lowest}, and stops after the first that reaches the
     * position {@code end}. Leaves the coefficients as a reader gets them if the bits are truncated there.
     */
    void write(long[] coefficients, int lowest, int end, BitOutput out) {
        if (size < Long.SIZE) {
            transposeSmall(coefficients, words);
        } else {
            exchangeHalves(coefficients, words, 0);
            transpose(words, 32);
        }
        int significant = 0;
        for (int plane = Long.SIZE - 1; plane >= lowest; plane--) {
            if (plane == 31 && size == Long.SIZE) {
                // Most zfp blocks end before the lower half.
                transpose(words, 0);
            }
            long bits = words[plane & (width - 1)] >>> (plane & -width) & -1L >>> -width;
            int room = end - out.position();
            int known = significant;
            significant = writeWord(bits, known, out);
            if (out.position() >= end) {
                long last = truncated(bits, known, room);
                for (int i = 0; i < size; i++) {
                    coefficients[i] = (coefficients[i] & -2L << plane) | (last >>> i & 1) << plane;
                }
                return;
            }
        }
    }

    /** Returns what {@link #read} makes of a plane's first bits. Where they end in the search for a one, it assumes the one. */
    private long truncated(long plane, int known, int bits) {
        int verbatim = Math.min(known, bits);
        long read = verbatim == 0 ? 0 : plane & -1L >>> -verbatim;
        int left = bits - verbatim;
        for (int significant = known; significant < size && left > 0 && plane >>> significant != 0; significant++) {
            int most = Math.min(size - 1 - significant, left - 1);
            int zeros = Math.min(most, Long.numberOfTrailingZeros(plane >>> significant));
            left -= zeros < most ? zeros + 2 : zeros + 1;
            significant += zeros;
            read |= 1L << significant;
        }
        return read;
    }

    private int writeWord(long plane, int known, BitOutput out) {
        if (known == size) {
            out.write(plane, size);
            return size;
        }
        // All that fits into one long is collected there, because most planes are short.
        long rest = plane >>> known;
        long bits = plane ^ rest << known;
        int length = known;
        int significant = known;
        while (rest != 0) {
            int zeros = Long.numberOfTrailingZeros(rest);
            if (length + zeros > Long.SIZE - 3) {
                out.write(bits, length);
                return writeOnes(plane, significant, out);
            }
            significant += zeros + 1;
            long ending = significant < size ? 1 : 0;
            bits |= (1 | ending << (zeros + 1)) << length;
            length += zeros + 1 + (int) ending;
            rest >>>= zeros + 1;
        }
        out.write(bits, significant < size ? length + 1 : length);
        return significant;
    }

    private int writeOnes(long plane, int known, BitOutput out) {
        int significant = known;
        for (long rest = plane & -1L << known; rest != 0; rest &= rest - 1) {
            significant = writeOne(significant, Long.numberOfTrailingZeros(rest), out);
        }
        out.writeZeros(significant < size ? 1 : 0);
        return significant;
    }

    /** Writes the flag and the bits up to a plane's next one, and returns the new number of significant coefficients. */
    private int writeOne(int significant, int index, BitOutput out) {
        out.write(1, 1);
        out.writeZeros(index - significant);
        if (index < size - 1) {
            out.write(1, 1);
        }
        return index + 1;
    }

    /** Reads the planes from 63 down to {@code lowest}, or as much of them as comes before the position {@code end}. */
    void read(BitInput in, int lowest, int end) {
        Arrays.fill(words, 0);
        int at = in.position();
        int significant = 0;
        int plane = Long.SIZE - 1;
        for (; plane >= lowest && at < end; plane--) {
            int word = plane & (width - 1);
            int shift = plane & -width;
            int known = Math.min(significant, end - at);
            for (int first = 0; first < known; first += Long.SIZE) {
                words[first + word] |= (in.peek(at + first) & -1L >>> -Math.min(Long.SIZE, known - first)) << shift;
            }
            at += known;
            while (significant < size && at < end) {
                long bits = in.peek(at++);
                if ((bits & 1) == 0) {
                    break;
                }
                int most = Math.min(size - 1 - significant, end - at);
                int zeros = Math.min(most, bits == 1 ? in.zerosAt(at, most) : Long.numberOfTrailingZeros(bits >>> 1));
                at += zeros < most ? zeros + 1 : zeros;
                significant += zeros;
                words[(significant & -Long.SIZE) + word] |= 1L << (significant + shift);
                significant++;
            }
        }
        lowestRead = plane + 1;
        in.moveTo(at);
    }

    /** Turns the planes that were read into coefficients. */
    void join(long[] coefficients) {
        if (size < Long.SIZE) {
            transposeSmall(words, coefficients);
            return;
        }
        for (int first = 0; first < size; first += Long.SIZE) {
            transpose(words, first + 32);
            if (lowestRead < 32) {
                transpose(words, first);
            }
            exchangeHalves(words, coefficients, first);
        }
    }

    /** Transposes the squares of 4 or 16 bits a side that lie side by side in as many longs. */
    private static void transposeSmall(long[] from, long[] to) {
        System.arraycopy(from, 0, to, 0, to.length);
        for (int i = 0; i < 4 && to.length == 16; i++) {
            exchange(to, i, 4, 0x0f0f0f0f0f0f0f0fL, 0x00ff00ff00ff00ffL);
        }
        for (int i = 0; i < to.length; i += 4) {
            exchange(to, i, 1, 0x5555555555555555L, 0x3333333333333333L);
        }
    }

    /** Exchanges the upper halves of 32 longs with the lower halves of the next 32. */
    private static void exchangeHalves(long[] from, long[] to, int first) {
        for (int i = first; i < first + 32; i++) {
            long a = from[i];
            long b = from[i + 32];
            to[i] = (a & 0xffffffffL) | b << 32;
            to[i + 32] = a >>> 32 | (b & 0xffffffff00000000L);
        }
    }

    /** Transposes the two squares of 32 by 32 bits that lie side by side in 32 longs. */
    private static void transpose(long[] rows, int first) {
        for (int i = 0; i < 8; i++) {
            exchange(rows, first + i, 8, 0x00ff00ff00ff00ffL, 0x0000ffff0000ffffL);
        }
        for (int i = 0; i < 32; i += 8) {
            exchange(rows, first + i, 2, 0x3333333333333333L, 0x0f0f0f0f0f0f0f0fL);
            exchange(rows, first + i + 1, 2, 0x3333333333333333L, 0x0f0f0f0f0f0f0f0fL);
        }
        for (int i = first; i < first + 32; i += 2) {
            long differing = (rows[i] >>> 1 ^ rows[i + 1]) & 0x5555555555555555L;
            rows[i] ^= differing << 1;
            rows[i + 1] ^= differing;
        }
    }

    /** Does two stages of a transposition on four rows that are {@code near} apart. */
    private static void exchange(long[] rows, int at, int near, long nearMask, long farMask) {
        int far = 2 * near;
        long a = rows[at];
        long b = rows[at + near];
        long c = rows[at + far];
        long d = rows[at + far + near];
        long ac = (a >>> far ^ c) & farMask;
        long bd = (b >>> far ^ d) & farMask;
        a ^= ac << far;
        c ^= ac;
        b ^= bd << far;
        d ^= bd;
        long ab = (a >>> near ^ b) & nearMask;
        long cd = (c >>> near ^ d) & nearMask;
        rows[at] = a ^ ab << near;
        rows[at + near] = b ^ ab;
        rows[at + far] = c ^ cd << near;
        rows[at + far + near] = d ^ cd;
    }
}

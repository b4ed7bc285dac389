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

    /** Word {@code 64 * g + k} is plane k of coefficients {@code 64 * g} to {@code 64 * g + 63}. */
    private final long[] words;

    BitPlanes(int size) {
        this.size = size;
        words = newCoefficients(size);
    }

    /** Returns an array for the coefficients of a zfp block, which this class needs padded with zeros. */
    static long[] newCoefficients(int size) {
        return new long[Math.max(Long.SIZE, size)];
    }

    /**
     * Writes the planes of at most 64 coefficients from 63 down to {@code lowest}, and stops after the first that reaches the
     * position {@code end}. Leaves the coefficients as a reader gets them if the bits are truncated there.
     */
    void write(long[] coefficients, int lowest, int end, BitOutput out) {
        split(coefficients, lowest);
        int significant = 0;
        for (int plane = Long.SIZE - 1; plane >= lowest; plane--) {
            int room = end - out.position();
            int known = significant;
            significant = writeWord(words[plane], known, out);
            if (out.position() >= end) {
                long last = truncated(words[plane], known, room);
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
        for (int plane = Long.SIZE - 1; plane >= lowest && at < end; plane--) {
            int known = Math.min(significant, end - at);
            for (int first = 0; first < known; first += Long.SIZE) {
                words[first + plane] = in.peek(at + first) & -1L >>> -Math.min(Long.SIZE, known - first);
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
                words[(significant & -Long.SIZE) + plane] |= 1L << significant;
                significant++;
            }
        }
        in.moveTo(at);
    }

    private void split(long[] coefficients, int lowest) {
        if (size == 4) {
            for (int k = lowest; k < Long.SIZE; k++) {
                words[k] = (coefficients[0] >>> k & 1)
                        | (coefficients[1] >>> k & 1) << 1
                        | (coefficients[2] >>> k & 1) << 2
                        | (coefficients[3] >>> k & 1) << 3;
            }
            return;
        }
        exchangeHalves(coefficients, words, 0);
        transpose(words, 32);
        if (lowest < 32) {
            transpose(words, 0);
        }
    }

    /** Turns the planes that were read, down to {@code lowest}, into coefficients. */
    void join(long[] coefficients, int lowest) {
        if (size == 4) {
            for (int i = 0; i < size; i++) {
                long coefficient = 0;
                for (int k = lowest; k < Long.SIZE; k++) {
                    coefficient |= (words[k] >>> i & 1) << k;
                }
                coefficients[i] = coefficient;
            }
            return;
        }
        for (int first = 0; first < words.length; first += Long.SIZE) {
            transpose(words, first + 32);
            if (lowest < 32) {
                transpose(words, first);
            }
            exchangeHalves(words, coefficients, first);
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

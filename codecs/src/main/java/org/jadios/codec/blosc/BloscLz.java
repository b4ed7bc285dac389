package org.jadios.codec.blosc;

import java.util.Arrays;
import java.util.zip.DataFormatException;

/**
 * Decodes blosclz, ADIOS2's default compressor. Each instruction begins with a control byte. Below 32 it is one less
 * than the number of literal bytes that follow. Otherwise it repeats earlier output: its top three bits give the length
 * and its low five, with one more byte, the distance. The largest value of either is continued in further bytes.
 */
final class BloscLz {
    private static final int FAR = 8192;

    private BloscLz() {}

    /** Decodes at most {@code capacity} bytes, and returns their number. */
    static int decode(byte[] from, int offset, int length, byte[] to, int first, int capacity)
            throws DataFormatException {
        int in = offset;
        int inEnd = offset + length;
        int out = first;
        int outEnd = first + capacity;
        while (in < inEnd) {
            // The first control byte has a format marker in its top bits.
            int control = from[in] & (in == offset ? 31 : 0xff);
            in++;
            if (control < 32) {
                int count = control + 1;
                require(count <= inEnd - in && count <= outEnd - out);
                System.arraycopy(from, in, to, out, count);
                in += count;
                out += count;
                continue;
            }
            long count = (control >> 5) + 2L;
            for (int more = control >> 5 == 7 ? 0xff : 0; more == 0xff; count += more) {
                require(in < inEnd);
                more = from[in++] & 0xff;
            }
            require(in < inEnd);
            int distance = ((control & 31) << 8) + (from[in++] & 0xff) + 1;
            if (distance == FAR) {
                require(inEnd - in >= 2);
                distance += (from[in] & 0xff) << 8 | (from[in + 1] & 0xff);
                in += 2;
            }
            require(distance <= out - first && count <= outEnd - out);
            repeat(to, out, distance, (int) count);
            out += (int) count;
        }
        return out - first;
    }

    /** Appends {@code count} bytes at {@code at}, each equal to the one {@code distance} before it. */
    private static void repeat(byte[] bytes, int at, int distance, int count) {
        if (distance == 1) {
            Arrays.fill(bytes, at, at + count, bytes[at - 1]);
            return;
        }
        for (int done = 0; done < count; ) {
            int part = Math.min(count - done, distance + done);
            System.arraycopy(bytes, at - distance, bytes, at + done, part);
            done += part;
        }
    }

    private static void require(boolean valid) throws DataFormatException {
        if (!valid) {
            throw new DataFormatException("a blosclz instruction reaches outside its stream");
        }
    }
}

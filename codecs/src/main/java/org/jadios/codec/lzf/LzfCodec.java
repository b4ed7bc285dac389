package org.jadios.codec.lzf;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.jadios.codec.FilterCodec;

/**
 * Reads the LZF filter that comes with h5py. A chunk is a series of instructions, each of which begins with a byte c. If c
 * is below 32, c + 1 plain bytes follow. Otherwise earlier output is repeated: the top three bits of c are the length less
 * 2, to which a further byte is added if they are all set, and its low five bits and the next byte are the distance less 1.
 */
public final class LzfCodec implements FilterCodec {
    /** The number that The HDF Group registered. */
    public static final int FILTER = 32000;

    /** Three stored bytes give at most 264 plain ones. */
    private static final int MAX_RATIO = 88;

    @Override
    public String name() {
        return "lzf";
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        byte[] plain = new byte[(int) Math.min(maxSize, (long) MAX_RATIO * stored.length)];
        int size = 0;
        for (int at = 0; at < stored.length; ) {
            int control = stored[at++] & 0xff;
            int length = control >> 5;
            if (length == 0) {
                length = control + 1;
                require(length <= stored.length - at && length <= plain.length - size);
                System.arraycopy(stored, at, plain, size, length);
                at += length;
            } else {
                require(stored.length - at >= (length == 7 ? 2 : 1));
                length += 2 + (length == 7 ? stored[at++] & 0xff : 0);
                int from = size - ((control & 31) << 8 | (stored[at++] & 0xff)) - 1;
                require(from >= 0 && length <= plain.length - size);
                for (int i = 0; i < length; i++) {
                    plain[size + i] = plain[from + i];
                }
            }
            size += length;
        }
        return size == plain.length ? plain : Arrays.copyOf(plain, size);
    }

    private static void require(boolean inside) throws DataFormatException {
        if (!inside) {
            throw new DataFormatException("an LZF instruction reaches outside the chunk");
        }
    }
}

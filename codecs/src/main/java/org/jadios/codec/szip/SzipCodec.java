package org.jadios.codec.szip;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.shuffle.Shuffles;

/**
 * Reads HDF5's szip filter, which NASA's Earth observation products use. A chunk is its plain size as a little-endian u32,
 * and then a stream for {@link RiceDecoder}.
 *
 * <pre>
 * parameter  0        1                   2                 3
 *            options  samples of a group  bits of a sample  samples of a scan line
 * </pre>
 *
 * Each scan line is padded to whole groups and coded on its own. Samples of 32 or 64 bits went through the byte shuffle,
 * and are coded as single bytes.
 */
public final class SzipCodec implements FilterCodec {
    /** HDF5's number for the filter. */
    public static final int FILTER = 4;

    private static final int BIG_ENDIAN = 16;
    private static final int NEAREST_NEIGHBOUR = 32;
    private static final int LARGEST_GROUP = 64;
    private static final int MOST_GROUPS_PER_LINE = 4096;

    @Override
    public String name() {
        return "szip";
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        if (parameters.length < 4 || !areValid(parameters[1], parameters[2], parameters[3])) {
            throw new DataFormatException("its szip filter has impossible parameters");
        }
        int size = stored.length < Integer.BYTES
                ? -1
                : ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).getInt();
        boolean shuffled = parameters[2] >= Integer.SIZE;
        int bits = shuffled ? Byte.SIZE : (int) parameters[2];
        int width = bits > 16 ? 4 : bits > 8 ? 2 : 1;
        if (size < 0 || size > maxSize || size % width != 0) {
            throw new DataFormatException("its szip header has an impossible size");
        }
        int perLine = (int) parameters[3];
        RiceDecoder decoder = new RiceDecoder(
                stored, Integer.BYTES, bits, (int) parameters[1], perLine, (parameters[0] & NEAREST_NEIGHBOUR) != 0);
        int reversal = (parameters[0] & BIG_ENDIAN) != 0 ? width - 1 : 0;
        byte[] bytes = new byte[size];
        for (int at = 0; at < size; ) {
            int count = Math.min(perLine, (size - at) / width);
            int[] samples = decoder.nextLine(count);
            for (int place = 0; place < width; place++) {
                int shift = Byte.SIZE * (place ^ reversal);
                for (int i = 0; i < count; i++) {
                    bytes[at + i * width + place] = (byte) (samples[i] >>> shift);
                }
            }
            at += count * width;
        }
        if (!shuffled) {
            return bytes;
        }
        byte[] plain = new byte[size];
        Shuffles.unshuffle(bytes, plain, size, (int) parameters[2] / Byte.SIZE);
        return plain;
    }

    private static boolean areValid(long group, long bits, long perLine) {
        return group >= 2
                && group <= LARGEST_GROUP
                && group % 2 == 0
                && ((bits >= 1 && bits <= Integer.SIZE) || bits == Long.SIZE)
                && perLine >= 1
                && perLine <= group * MOST_GROUPS_PER_LINE;
    }
}

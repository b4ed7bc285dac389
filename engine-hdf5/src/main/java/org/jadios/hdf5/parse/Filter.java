package org.jadios.hdf5.parse;

import java.util.Arrays;
import java.util.List;
import java.util.zip.DataFormatException;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.registry.Codecs;
import org.jadios.codec.shuffle.Shuffles;
import org.jadios.core.engine.Failures;
import org.jadios.core.kernel.ElementArray;
import org.jspecify.annotations.Nullable;

/**
 * One filter in the pipeline that an HDF5 dataset's chunks passed through when they were written, and the way to undo
 * it. HDF5's own shuffle, checksum and bit packing are undone here. Any other filter is looked up
 * among the registered codecs.
 *
 * @param id the number that The HDF Group registered for the filter
 * @param parameters the values that the dataset stores with it
 */
@SuppressWarnings("ArrayRecordComponent")
public record Filter(int id, long[] parameters) {
    private static final int SHUFFLE = 2;
    private static final int FLETCHER32 = 3;

    private static final int NBIT = 5;
    private static final int SCALE_OFFSET = 6;

    /** Returns whether {@link #decode} can undo this filter. */
    boolean canDecode() {
        return switch (id) {
            case SHUFFLE, FLETCHER32, NBIT, SCALE_OFFSET -> true;
            default -> Codecs.forHdf5Filter(id) != null;
        };
    }

    /** Returns our name for the filter if we know it, else the name that the file stores, else the filter's id. */
    String name(@Nullable String stored) {
        return switch (id) {
            case SHUFFLE -> "shuffle";
            case FLETCHER32 -> "fletcher32";

            case NBIT -> "nbit";
            case SCALE_OFFSET -> "scaleoffset";

            default -> {
                FilterCodec codec = Codecs.forHdf5Filter(id);
                if (codec != null) {
                    yield codec.name();
                }
                yield stored == null || stored.isBlank() || stored.equals("undefined") ? Integer.toString(id) : stored;
            }
        };
    }

    /** Returns whether the filter makes data smaller. */
    boolean compresses() {
        return id != SHUFFLE && id != FLETCHER32;
    }

    /** Undoes a chunk's filters, and returns exactly {@code size} bytes. Bit i of the mask says that filter i was skipped. */
    public static byte[] decode(List<Filter> filters, long mask, byte[] stored, int size) {
        byte[] bytes = stored;
        try {
            for (int i = filters.size() - 1; i >= 0; i--) {
                if ((mask >> i & 1) == 0) {
                    long limit = size;
                    for (int earlier = 0; earlier < i; earlier++) {
                        limit = Math.min(
                                Integer.MAX_VALUE - 64,
                                limit + filters.get(earlier).mostAdded(size));
                    }
                    bytes = filters.get(i).decode(bytes, (int) limit);
                }
            }
        } catch (UnsupportedException e) {
            throw e;
        } catch (DataFormatException | RuntimeException e) {
            throw new DamagedException("it cannot be decoded: " + Failures.describe(e), e);
        }
        if (bytes.length != size) {
            throw new DamagedException("it decodes to " + bytes.length + " bytes, not " + size);
        }
        return bytes;
    }

    /** Returns by how many bytes this filter can lengthen a chunk. A compressor does that to data which it cannot shrink. */
    private int mostAdded(int size) {
        return id == SHUFFLE ? 0 : id == FLETCHER32 ? Integer.BYTES : size / 4 + 1024;
    }

    private byte[] decode(byte[] bytes, int limit) throws DataFormatException {

        return switch (id) {
            case SHUFFLE -> unshuffle(bytes, parameters[0]);
            case FLETCHER32 -> checkFletcher(bytes);
            case NBIT -> NbitUnpacker.unpack(bytes, parameters, limit);
            case SCALE_OFFSET -> ScaleOffsetUnpacker.unpack(bytes, parameters, limit);

            default -> decodeWithCodec(bytes, limit);
        };
    }

    private byte[] decodeWithCodec(byte[] bytes, int limit) throws DataFormatException {
        FilterCodec codec = Codecs.forHdf5Filter(id);
        if (codec == null) {
            throw new DataFormatException("filter " + id + " is unknown");
        }
        return codec.decodeChunk(bytes, parameters, limit);
    }

    private static byte[] unshuffle(byte[] shuffled, long elementSize) throws DataFormatException {
        if (elementSize == 0) {
            throw new DataFormatException("the shuffle filter has elements of 0 bytes");
        }
        if (elementSize < 0 || elementSize > shuffled.length) {
            return shuffled;
        }
        byte[] plain = new byte[shuffled.length];
        Shuffles.unshuffle(shuffled, plain, plain.length, (int) elementSize);
        return plain;
    }

    /** Verifies and removes a Fletcher-32 checksum. It sums big-endian 16-bit words modulo 65535. */
    private static byte[] checkFletcher(byte[] bytes) throws DataFormatException {
        int length = bytes.length - Integer.BYTES;
        long low = 0;
        long high = 0;
        for (int i = 0; i < length; i += 2) {
            low += (bytes[i] & 0xff) << 8 | (i + 1 < length ? bytes[i + 1] & 0xff : 0);
            high += low;
            if ((i & 0xffff) == 0) {
                low %= 0xffff;
                high %= 0xffff;
            }
        }
        int stored = ElementArray.littleEndian(bytes).getInt(length);
        if ((low - (stored & 0xffff)) % 0xffff != 0 || (high - (stored >>> 16)) % 0xffff != 0) {
            throw new DataFormatException("its Fletcher-32 checksum is wrong");
        }
        return Arrays.copyOf(bytes, length);
    }
}

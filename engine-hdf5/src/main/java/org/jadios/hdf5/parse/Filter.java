package org.jadios.hdf5.parse;

import io.jhdf.filter.LzfFilter;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jadios.DamagedException;
import org.jadios.core.engine.Failures;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.ShuffleFilter;
import org.jspecify.annotations.Nullable;

/** One stage of a chunk's encoding, by the number that The HDF Group registered for it. */
@SuppressWarnings("ArrayRecordComponent")
public record Filter(int id, long[] parameters) {
    private static final int DEFLATE = 1;
    private static final int SHUFFLE = 2;
    private static final int FLETCHER32 = 3;
    private static final int SZIP = 4;
    private static final int NBIT = 5;
    private static final int SCALE_OFFSET = 6;
    private static final int LZF = 32000;

    private static final int DEFLATE_MAX_RATIO = 1032;

    /** Returns whether {@link #decode} can undo this filter. */
    boolean isBuiltIn() {
        return Set.of(DEFLATE, SHUFFLE, FLETCHER32, SCALE_OFFSET, LZF).contains(id)
                || (id == NBIT && BitPacking.packsNumbers(parameters));
    }

    /** Returns the name of a filter that is known here, else the given one from the file, or else its number. */
    String name(@Nullable String stored) {
        return switch (id) {
            case DEFLATE -> "deflate";
            case SHUFFLE -> "shuffle";
            case FLETCHER32 -> "fletcher32";
            case SZIP -> "szip";
            case NBIT -> "nbit";
            case SCALE_OFFSET -> "scaleoffset";
            case LZF -> "lzf";

            default -> stored == null || stored.isBlank() || stored.equals("undefined") ? Integer.toString(id) : stored;
        };
    }

    /** Returns whether the filter makes data smaller. */
    boolean compresses() {
        return id != SHUFFLE && id != FLETCHER32;
    }

    /** Undoes a chunk's filters, except those in the mask, and returns exactly the given number of bytes. */
    public static byte[] decode(List<Filter> filters, long mask, byte[] stored, int size) {
        byte[] bytes = stored;
        try {
            for (int i = filters.size() - 1; i >= 0; i--) {
                if ((mask >> i & 1) == 0) {
                    int added = filters.stream()
                            .limit(i)
                            .mapToInt(Filter::mostAdded)
                            .sum();
                    bytes = filters.get(i).decode(bytes, size + added);
                }
            }
        } catch (DataFormatException | RuntimeException e) {
            throw new DamagedException("it cannot be decoded: " + Failures.describe(e), e);
        }
        if (bytes.length != size) {
            throw new DamagedException("it decodes to " + bytes.length + " bytes, not " + size);
        }
        return bytes;
    }

    /** Returns by how many bytes a filter that comes before the compression can lengthen a chunk. */
    private int mostAdded() {
        return id == FLETCHER32 ? Integer.BYTES : id == SCALE_OFFSET ? BitPacking.SCALED_HEADER + 1 : 0;
    }

    private byte[] decode(byte[] bytes, int limit) throws DataFormatException {

        return switch (id) {
            case DEFLATE -> inflate(bytes, limit);
            case SHUFFLE -> ShuffleFilter.undo(bytes, (int) parameters[0]);
            case FLETCHER32 -> checkFletcher(bytes);
            case NBIT -> BitPacking.undoNbit(bytes, parameters, limit);
            case SCALE_OFFSET -> BitPacking.undoScaleOffset(bytes, parameters, limit);
            case LZF -> new LzfFilter().decode(bytes, new int[] {0, 0, limit});
            default -> throw new DataFormatException("filter " + id + " is unknown");
        };
    }

    private static byte[] inflate(byte[] bytes, int limit) throws DataFormatException {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(bytes);
            byte[] plain = new byte[(int) Math.min(limit, (long) DEFLATE_MAX_RATIO * bytes.length)];
            int length = inflater.inflate(plain);
            if (inflater.inflate(new byte[1]) > 0 || !inflater.finished()) {
                throw new DataFormatException("the stream does not end where it should");
            }
            return length == plain.length ? plain : Arrays.copyOf(plain, length);
        } finally {
            inflater.end();
        }
    }

    /** jhdf neither verifies nor removes this checksum: two sums of big-endian 16-bit words, modulo 65535. */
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

package org.jadios.codec.bzip2;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.OperatorCodec;
import org.jadios.codec.Payload;
import org.jadios.storage.StoredBytes;

/**
 * Reads HDF5's bzip2 filter, whose chunks are standard bzip2 streams, and ADIOS2's {@code bzip2} operator.
 *
 * <p>The operator splits a block into batches of almost 2 GiB and stores a standard bzip2
 * stream for each. After the common header, the payload is:
 *
 * <pre>
 * offset  size  field
 *      4     8  plain bytes
 *     12     8  the number of batches
 *     20    16  for each, as u32: plain offset, plain size, stored offset in the payload, stored size
 * </pre>
 *
 * Before ADIOS2 2.8 the dataset's index held a u16 count and the same four numbers as u64. We ignore the offsets: the
 * batches follow one another, and in a large block the offsets overflow 32 bits.
 */
public final class Bzip2Codec implements OperatorCodec, FilterCodec {
    /** The number that The HDF Group registered for the filter. */
    public static final int FILTER = 307;

    /** ADIOS2's number for the operator. */
    public static final int OPERATOR = 1;

    private static final int HEADER = 20;
    private static final int MAX_BATCHES = 0xffff;

    @Override
    public String name() {
        return "bzip2";
    }

    @Override
    public int operatorId() {
        return OPERATOR;
    }

    @Override
    public StoredBytes open(Payload payload, BlockDescription block) {
        ByteBuffer header = payload.fetch(0, HEADER).order(block.order());
        payload.requireSize(header.getLong(4), block.plainSize());
        long batches = header.getLong(12);
        if (batches < 1 || batches > MAX_BATCHES) {
            throw payload.damaged("it claims " + Long.toUnsignedString(batches) + " batches");
        }
        ByteBuffer table = payload.fetch(HEADER, 16 * (int) batches).order(block.order());
        long[] numbers = new long[4 * (int) batches];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = Integer.toUnsignedLong(table.getInt());
        }
        return ofBatches(payload.from(HEADER + 16 * batches), numbers, block);
    }

    @Override
    public StoredBytes openHeaderless(Payload payload, ByteBuffer metadata, BlockDescription block) {
        int batches = metadata.remaining() < 2 ? 0 : metadata.getChar();
        if (metadata.remaining() < 32 * batches) {
            throw payload.damaged("its table of batches is cut short");
        }
        long[] numbers = new long[4 * batches];
        metadata.asLongBuffer().get(numbers);
        return ofBatches(payload, numbers, block);
    }

    private static StoredBytes ofBatches(Payload streams, long[] table, BlockDescription block) {
        long total = 0;
        for (int i = 0; i < table.length; i += 4) {
            if (table[i + 1] >>> 32 != 0) {
                throw streams.damaged("a batch claims " + Long.toUnsignedString(table[i + 1]) + " bytes");
            }
            total += table[i + 1];
        }
        streams.requireSize(total, block.plainSize());
        return streams.decodeWhole(total, block.order(), into -> {
            long plain = 0;
            long stored = 0;
            for (int i = 0; i < table.length; i += 4) {
                if (table[i + 1] > 0) {
                    Bzip2Stream.decode(streams.slice(stored, table[i + 3]), into, plain, table[i + 1]);
                }
                plain += table[i + 1];
                stored += table[i + 3];
            }
        });
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        return Bzip2Stream.decode(stored, maxSize);
    }
}

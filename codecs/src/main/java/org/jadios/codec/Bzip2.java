package org.jadios.codec;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jadios.AdiosException;
import org.jadios.storage.StoredBytes;

/**
 * The {@code bzip2} operator: a standard stream for each batch of almost 2 GiB.
 *
 * <pre>
 * offset  size  field
 *      4     8  plain bytes
 *     12     8  batches
 *     20    16  for each, as u32: plain offset, plain size, stored offset in the payload, stored size
 * </pre>
 *
 * Before 2.8 the index held a u16 count and the same four numbers as u64. The offsets are not used, because the
 * batches follow one another and 32 bits do not hold those of a large block.
 */
final class Bzip2 {
    private static final int HEADER = 20;
    private static final int MAX_BATCHES = 0xffff;

    private Bzip2() {}

    static StoredBytes open(Payload payload, BlockDescription block) {
        ByteBuffer header = payload.fetch(0, HEADER).order(block.order());
        payload.expect(header.getLong(4), block.plainSize());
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

    static StoredBytes openOld(Payload payload, ByteBuffer metadata, BlockDescription block) {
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
        streams.expect(total, block.plainSize());
        return new WholeBlock(streams, total, block.order(), pages -> {
            long plain = 0;
            long stored = 0;
            for (int i = 0; i < table.length; i += 4) {
                if (table[i + 1] > 0) {
                    decode(streams.slice(stored, table[i + 3]), pages, plain, table[i + 1]);
                }
                plain += table[i + 1];
                stored += table[i + 3];
            }
        });
    }

    private static void decode(Payload batch, WholeBlock.Pages into, long offset, long length) throws IOException {
        try (InputStream in = new BZip2CompressorInputStream(batch.stream())) {
            into.fill(offset, length, in);
            // Reaching the end is what checks the last CRC.
            if (in.read() >= 0) {
                throw batch.damaged("a batch is longer than its " + length + " bytes");
            }
        } catch (AdiosException e) {
            throw e;
        } catch (RuntimeException e) {
            throw batch.damaged(e);
        }
    }
}

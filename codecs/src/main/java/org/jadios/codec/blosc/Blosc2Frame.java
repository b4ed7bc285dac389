package org.jadios.codec.blosc;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jadios.UnsupportedException;
import org.jadios.codec.Payload;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a contiguous frame of Blosc 2: a header, Blosc chunks, and one more Blosc chunk with the i64 offset of each,
 * counted from the header's end. A negative offset names a special value in its top byte. The header is MessagePack with
 * fixed widths, so its numbers are big-endian:
 *
 * <pre>
 * offset  size  field
 *      2     8  "b2frame" and a zero
 *     11     4  the size of the header
 *     25     1  flags; bits 4 and 5 are 1 for offsets of 64 bits
 *     30     8  plain bytes of all chunks
 *     39     8  stored bytes of all chunks
 *     48     4  element size
 *     58     4  plain bytes of a chunk
 *     92     2  the number of metalayers, each then with its name and its offset in the header
 * </pre>
 *
 * If a metalayer describes an array ({@link Blosc2Array}), the chunks hold that. Otherwise they just follow one another.
 */
final class Blosc2Frame {
    private static final byte[] MAGIC = "b2frame\0".getBytes(StandardCharsets.US_ASCII);
    private static final int METALAYERS = 92;
    private static final int FIXED_HEADER = METALAYERS + 2;

    /** A metalayer's content follows a marker and a u32 length. */
    private static final int METALAYER_PREFIX = 5;

    private final Payload chunks;
    private final long plainSize;
    private final int elementSize;
    private final int chunkSize;
    private final Payload index;
    private final @Nullable Blosc2Array array;

    Blosc2Frame(Payload frame) {
        ByteBuffer header = frame.fetch(0, FIXED_HEADER).order(ByteOrder.BIG_ENDIAN);
        if (!header.slice(2, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
            throw frame.damaged("it is not a frame");
        }
        if ((header.get(25) >> 4 & 7) != 1) {
            throw new UnsupportedException("The blosc2 frame has chunks of varying size, or offsets not of 64 bits");
        }
        int headerSize = header.getInt(11);
        plainSize = header.getLong(30);
        elementSize = header.getInt(48);
        chunkSize = header.getInt(58);
        if (headerSize < FIXED_HEADER || plainSize < 1 || elementSize < 1 || chunkSize < 1) {
            throw frame.damaged("its header has impossible sizes");
        }
        chunks = frame.slice(headerSize, header.getLong(39));
        index = frame.from(headerSize + chunks.size());
        try {
            array = findArray(frame.fetch(0, headerSize).order(ByteOrder.BIG_ENDIAN));
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw frame.damaged("its metalayers pass the end of its header");
        }
    }

    private @Nullable Blosc2Array findArray(ByteBuffer header) {
        for (int left = header.position(METALAYERS).getChar(); left > 0; left--) {
            byte[] name = new byte[header.get() & 31];
            header.get(name).get();
            int offset = header.getInt();
            String text = new String(name, StandardCharsets.US_ASCII);
            if (text.equals("b2nd") || text.equals("caterva")) {
                return new Blosc2Array(header.position(offset + METALAYER_PREFIX), elementSize, chunks);
            }
        }
        return null;
    }

    /** Returns the plain bytes, or fails if they are more than {@code maxSize}. */
    byte[] decode(int maxSize) {
        long size = array == null ? plainSize : array.size();
        if (size > maxSize || (array != null && !array.fills(plainSize, chunkSize))) {
            throw chunks.damaged("its frame claims " + size + " bytes in chunks of " + chunkSize);
        }
        MemoryBudget.WHOLE_BLOCK.admit(plainSize, "A blosc2 frame");
        long count = (plainSize - 1) / chunkSize + 1;
        ByteBuffer offsets =
                ByteBuffer.wrap(decodeChunk(index, Long.BYTES * count)).order(ByteOrder.LITTLE_ENDIAN);
        byte[] plain = new byte[(int) size];
        for (int number = 0; number < count; number++) {
            long start = (long) number * chunkSize;
            int length = (int) Math.min(chunkSize, plainSize - start);
            long offset = offsets.getLong();
            byte[] chunk = offset < 0 ? special(offset, length) : decodeChunk(chunks.from(offset), length);
            if (array == null) {
                System.arraycopy(chunk, 0, plain, (int) start, length);
            } else {
                array.place(number, chunk, plain);
            }
        }
        return plain;
    }

    private static byte[] decodeChunk(Payload from, long size) {
        BloscChunk chunk = new BloscChunk(from);
        from.requireSize(chunk.header().plainSize(), size);
        return chunk.readAll();
    }

    private byte[] special(long offset, int length) {
        byte[] bytes = MemoryBudget.newBytes(length, "A chunk of a blosc2 frame");
        int value = (int) (offset >>> 56) & 0x7f;
        boolean nans = value == BloscChunkHeader.NANS && (elementSize == Float.BYTES || elementSize == Double.BYTES);
        if (!nans && value != BloscChunkHeader.ZEROS && value != BloscChunkHeader.UNDEFINED) {
            throw chunks.damaged("a chunk has the special value " + value);
        }
        ByteBuffer elements = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        while (nans && elements.remaining() >= elementSize) {
            if (elementSize == Float.BYTES) {
                elements.putFloat(Float.NaN);
            } else {
                elements.putDouble(Double.NaN);
            }
        }
        return bytes;
    }
}

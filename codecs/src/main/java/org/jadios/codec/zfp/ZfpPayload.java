package org.jadios.codec.zfp;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import org.jadios.UnsupportedException;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Payload;
import org.jadios.storage.StoredBytes;

/**
 * Reads and writes the header that ADIOS2's {@code zfp} operator stores in place of zfp's own. After the common header, the
 * payload is:
 *
 * <pre>
 *  offset  size  field
 *       4     8  R, the number of dimensions
 *      12    8R  the block's extents
 * 12 + 8R     4  the element type
 * 16 + 8R     3  zfp's version
 * 19 + 8R        a u8 number of parameters, each a key and a value as a u8 length and text; then the bit stream
 * </pre>
 *
 * Before ADIOS2 2.8 the payload was the bit stream alone, and the dataset's index held an i32 mode and its value in 256
 * bytes of text.
 */
final class ZfpPayload {
    private static final int MAX_DIMENSIONS = 255;

    /** Room for the most dimensions, and for far more parameters than zfp has. */
    private static final int MAX_HEADER = 4096;

    private static final int OLD_VALUE = 256;
    private static final int FIRST_WITH_FOUR_DIMENSIONS = 11;

    // ADIOS2's numbers for the element types.
    private static final int FLOAT = 9;
    private static final int DOUBLE = 10;

    private ZfpPayload() {}

    /**
     * Returns the header of a block to write. ADIOS2 takes the extents that it gives zfp from here, and not from the block's
     * metadata, so they are stored as zfp needs them.
     */
    static ByteBuffer header(ZfpField field, String key, String value) {
        ByteBuffer header = ByteBuffer.allocate(22 + 8 * field.ndim + key.length() + value.length())
                .order(ByteOrder.LITTLE_ENDIAN);
        header.putInt(ZfpCodec.OPERATOR | 1 << 8).putLong(field.ndim);
        for (int d = 0; d < field.ndim; d++) {
            header.putLong(field.extent(d));
        }
        header.putInt(field.number == ZfpNumber.FLOAT ? FLOAT : DOUBLE)
                .put(new byte[] {1, 0, 1})
                .put((byte) 1);
        header.put((byte) key.length()).put(key.getBytes(StandardCharsets.US_ASCII));
        return header.put((byte) value.length())
                .put(value.getBytes(StandardCharsets.US_ASCII))
                .flip();
    }

    static StoredBytes open(Payload payload, BlockDescription block) {
        refuseBigEndian(block);
        ByteBuffer header = payload.fetch(0, (int) Math.min(payload.size(), MAX_HEADER));
        try {
            header.getInt();
            long ndim = header.getLong();
            if (ndim < 1 || ndim > MAX_DIMENSIONS) {
                throw payload.damaged("it claims " + Long.toUnsignedString(ndim) + " dimensions");
            }
            long[] count = new long[(int) ndim];
            for (int d = 0; d < count.length; d++) {
                count[d] = header.getLong();
            }
            payload.requireSize(BlockDescription.bytes(count, block.elementSize()), block.plainSize());
            header.get(new byte[7]);
            String mode = "";
            String value = "0";
            for (int left = header.get() & 0xff; left > 0; left--) {
                String key = text(header, header.get() & 0xff).toLowerCase(Locale.ROOT);
                String given = text(header, header.get() & 0xff);
                if (ZfpMode.KEYS.contains(key)) {
                    mode = key;
                    value = given;
                }
            }
            return ofStream(payload.from(header.position()), field(count, block), mode, value, block);
        } catch (BufferUnderflowException e) {
            throw payload.damaged("its header is truncated");
        }
    }

    static StoredBytes openHeaderless(Payload payload, ByteBuffer metadata, BlockDescription block) {
        refuseBigEndian(block);
        int mode = metadata.remaining() < 4 + OLD_VALUE ? -1 : metadata.getInt();
        int ndim = block.count().length;
        if (mode < 0
                || mode >= ZfpMode.KEYS.size()
                || ndim < 1
                || ndim > 3
                || block.type().isComplex()) {
            throw payload.damaged("its record in the index is not one that ADIOS2 writes");
        }
        return ofStream(payload, block.count(), ZfpMode.KEYS.get(mode), text(metadata, OLD_VALUE), block);
    }

    /**
     * Returns the extents that ADIOS2 gave zfp. ADIOS2 passes the slowest dimension first, but zfp takes the first for
     * the fastest. So zfp compressed the bytes as if the shape were transposed, and must decode them the same way.
     */
    private static long[] field(long[] count, BlockDescription block) {
        long[] field = new long[count.length];
        field[0] = 1;
        int ndim = 0;
        for (long extent : count) {
            if (extent != 1) {
                field[ndim++] = extent;
            }
        }
        field = Arrays.copyOf(field, Math.max(1, ndim));
        if (field.length > 3 && block.writerMinorVersion() < 0) {
            throw new UnsupportedException(
                    "A zfp block of more than three dimensions can only be decoded if the dataset"
                            + " tells which release of ADIOS2 wrote it");
        }
        int most = block.writerMinorVersion() < FIRST_WITH_FOUR_DIMENSIONS ? 3 : 4;
        while (field.length > most) {
            field[1] *= field[0];
            field = Arrays.copyOfRange(field, 1, field.length);
        }
        if (block.type().isComplex()) {
            field[field.length - 1] *= 2;
        }
        return field;
    }

    private static StoredBytes ofStream(
            Payload stream, long[] extents, String mode, String text, BlockDescription block) {
        ZfpNumber number = ZfpNumber.of(block.type());
        if (number == null) {
            throw stream.damaged("zfp cannot hold elements of " + block.type());
        }
        if (block.plainSize() == 0) {
            return stream.slice(0, 0).asPlain(0, ByteOrder.LITTLE_ENDIAN);
        }
        double value;
        try {
            value = Double.parseDouble(text);
        } catch (NumberFormatException e) {
            throw stream.damaged("its " + mode + " is not a number");
        }
        ZfpField field = new ZfpField(number, extents);
        return new ZfpReader(stream, field, ZfpMode.of(mode, value, field));
    }

    private static void refuseBigEndian(BlockDescription block) {
        if (block.order() == ByteOrder.BIG_ENDIAN) {
            throw new UnsupportedException("jadios cannot decode zfp from a big-endian writer");
        }
    }

    /** Trimming also drops the zero bytes that pad the old form. */
    private static String text(ByteBuffer from, int length) {
        byte[] bytes = new byte[length];
        from.get(bytes);
        return new String(bytes, StandardCharsets.US_ASCII).trim();
    }
}

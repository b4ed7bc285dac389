package org.jadios.codec.zfp;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.OperatorCodec;
import org.jadios.codec.Payload;
import org.jadios.storage.StoredBytes;

/**
 * Reads ADIOS2's {@code zfp} operator: parses its header, which ADIOS2 writes in place of zfp's own, and has {@link
 * ZfpDecoder} decode the rest. After the common header, the payload is:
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
public final class ZfpCodec implements OperatorCodec {
    private static final List<String> MODES = List.of("accuracy", "precision", "rate");
    private static final int MAX_DIMENSIONS = 255;
    private static final int MAX_HEADER = 20 + 8 * MAX_DIMENSIONS + 255 * 2 * 256;
    private static final int OLD_VALUE = 256;
    private static final int FIRST_WITH_FOUR_DIMENSIONS = 11;

    @Override
    public String name() {
        return "zfp";
    }

    @Override
    public int operatorId() {
        return 7;
    }

    @Override
    public StoredBytes open(Payload payload, BlockDescription block) {
        refuseBigEndian(block);
        ByteBuffer header = payload.fetch(0, (int) Math.min(payload.size(), MAX_HEADER));
        try {
            header.getInt();
            long ndim = header.getLong();
            if (ndim < 1 || ndim > MAX_DIMENSIONS) {
                throw payload.damaged("it claims " + Long.toUnsignedString(ndim) + " dimensions");
            }
            long[] count = new long[(int) ndim];
            Arrays.setAll(count, d -> header.getLong());
            payload.requireSize(BlockDescription.bytes(count, block.elementSize()), block.plainSize());
            header.get(new byte[7]);
            String mode = "";
            String value = "0";
            for (int left = header.get() & 0xff; left > 0; left--) {
                String key = text(header, header.get() & 0xff).toLowerCase(Locale.ROOT);
                String given = text(header, header.get() & 0xff);
                if (MODES.contains(key)) {
                    mode = key;
                    value = given;
                }
            }
            return ofStream(payload.from(header.position()), field(count, block), mode, value, block);
        } catch (BufferUnderflowException e) {
            throw payload.damaged("its header is cut short");
        }
    }

    @Override
    public StoredBytes openHeaderless(Payload payload, ByteBuffer metadata, BlockDescription block) {
        refuseBigEndian(block);
        int mode = metadata.remaining() < 4 + OLD_VALUE ? -1 : metadata.getInt();
        int ndim = block.count().length;
        if (mode < 0
                || mode >= MODES.size()
                || ndim < 1
                || ndim > 3
                || block.type().isComplex()) {
            throw payload.damaged("its record in the index is not one that ADIOS2 writes");
        }
        return ofStream(payload, block.count(), MODES.get(mode), text(metadata, OLD_VALUE), block);
    }

    /**
     * Returns the extents that ADIOS2 gave zfp. ADIOS2 passes the slowest dimension first, but zfp takes the first for
     * the fastest. So zfp compressed the bytes as if the shape were transposed, and must decode them the same way.
     */
    private static long[] field(long[] count, BlockDescription block) {
        long[] field = Arrays.stream(count).filter(extent -> extent != 1).toArray();
        if (field.length == 0) {
            field = new long[] {1};
        }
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
            Payload stream, long[] field, String mode, String text, BlockDescription block) {
        DataType<?, ?> type = block.type();
        boolean floating = type == DataType.FLOAT32 || type == DataType.FLOAT64 || type.isComplex();
        if (!floating && type != DataType.INT32 && type != DataType.INT64) {
            throw stream.damaged("zfp cannot hold elements of " + type);
        }
        double value;
        try {
            value = Double.parseDouble(text);
        } catch (NumberFormatException e) {
            throw stream.damaged("its " + mode + " is not a number");
        }
        int width = type.isComplex() ? type.size() / 2 : type.size();
        ZfpDecoder.Limits limits = switch (mode) {
            case "accuracy" -> ZfpDecoder.Limits.accuracy(value);
            case "precision" -> ZfpDecoder.Limits.precision(value);
            case "rate" -> ZfpDecoder.Limits.rate(value, field.length);
            default -> ZfpDecoder.Limits.NONE;
        };
        return stream.decodeWhole(
                block.plainSize(),
                ByteOrder.LITTLE_ENDIAN,
                into -> new ZfpDecoder(stream, field, width, floating, limits).decode(into));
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

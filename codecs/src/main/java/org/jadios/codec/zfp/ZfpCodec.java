package org.jadios.codec.zfp;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.DataFormatException;
import org.jadios.UsageException;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.codec.EncodingCodec;
import org.jadios.codec.FilterEncoder;
import org.jadios.codec.Payload;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;
import org.jadios.parameter.Spelling;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes zfp, the lossy compressor of arrays of numbers, as ADIOS2's operator ({@link ZfpPayload}) and as HDF5's
 * filter ({@link ZfpFilterHeader}). A chunk of the filter is a bare stream.
 */
public final class ZfpCodec implements EncodingCodec, FilterEncoder {
    /** ADIOS2's number for the operator. */
    public static final int OPERATOR = 7;

    /** The number that The HDF Group registered. */
    public static final int FILTER = 32013;

    /** The chunks of an HDF5 dataset may grow to this size, if that gives them a further dimension. */
    private static final long LARGEST_CHUNK = 2 << 20;

    @Override
    public String name() {
        return "zfp";
    }

    @Override
    public int operatorId() {
        return OPERATOR;
    }

    @Override
    public StoredBytes open(Payload payload, BlockDescription block) {
        return ZfpPayload.open(payload, block);
    }

    @Override
    public StoredBytes openHeaderless(Payload payload, ByteBuffer metadata, BlockDescription block) {
        return ZfpPayload.openHeaderless(payload, metadata, block);
    }

    @Override
    public List<String> parameterNames() {
        return ZfpMode.KEYS;
    }

    @Override
    public Encoder encoder(OperationEntry operation, Consumer<String> warnings) {
        ZfpEncoder encoder = null;
        for (ConfigEntry given : operation.parameters()) {
            String key = Spelling.normalize(given.key());
            if (encoder != null && !encoder.key().equals(key)) {
                throw needsOneMode(operation);
            }
            String value = switch (key) {
                case "accuracy" -> Double.toString(given.number(1e-300, 1e300));
                case "precision" -> Integer.toString(given.integer(1, ZfpMode.ALL_PLANES));
                default -> Double.toString(given.number(0.25, 64));
            };
            encoder = new ZfpEncoder(key, value);
        }
        if (encoder == null) {
            throw needsOneMode(operation);
        }
        return encoder;
    }

    private static UsageException needsOneMode(OperationEntry operation) {
        return new UsageException(operation
                .operator()
                .message("zfp on " + Spelling.quote(operation.variable())
                        + " needs exactly one of the parameters accuracy, precision and rate"));
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public boolean isLossy() {
        return true;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        ZfpFilterHeader header = ZfpFilterHeader.decode(parameters);
        ZfpField field = header.field();
        if (field.size() > maxSize) {
            throw new DataFormatException("its zfp filter was made for other chunks");
        }
        byte[] plain = new byte[(int) field.size()];
        Payload stream = Payload.of(name(), stored);
        BitInput in = new BitInput(stream, 0, (long) Byte.SIZE * stored.length);
        ZfpBox box = field.wholeBox();
        new ZfpDecoder(field.number, field.ndim, header.mode())
                .decode(in, box, 0, box.zfpBlocks(), littleEndian(plain));
        ZfpIndex.requireEnd(stream, in.positionInStream());
        return plain;
    }

    @Override
    public boolean decodesInParts(long[] parameters) {
        try {
            ZfpFilterHeader header = ZfpFilterHeader.decode(parameters);
            ZfpMode mode = header.mode();
            // In the expert mode a zfp block can be given less room than its own header takes.
            return mode.isFixedRate() && !mode.isReversible() && mode.mostBits() > header.field().number.exponentBits;
        } catch (DataFormatException e) {
            // decodeChunk reports it.
            return false;
        }
    }

    @Override
    public StoredBytes openChunk(Payload stored, long[] parameters, long size) {
        ZfpFilterHeader header = ZfpFilterHeader.decodeSound(parameters);
        stored.requireSize(header.field().size(), size);
        return new ZfpReader(stored, header.field(), header.mode());
    }

    /** zfp compresses best in three dimensions, with extents that are multiples of four. */
    @Override
    public long[] chunkShape(long[] extents, long[] usual, int elementSize) {
        long[] shape = usual.clone();
        int divided = shape.length - 1;
        while (divided > 0 && shape[divided] == extents[divided]) {
            divided--;
        }
        long sliceBytes = elementSize;
        for (int d = divided + 1; d < shape.length; d++) {
            sliceBytes *= shape[d];
        }
        if (divided > 0
                && divided >= shape.length - 2
                && extents[divided - 1] >= 4
                && extents[divided] <= LARGEST_CHUNK / 4 / sliceBytes) {
            shape[divided] = extents[divided];
            shape[divided - 1] = 4;
        } else if (4 * sliceBytes <= LARGEST_CHUNK) {
            shape[divided] = Math.min(extents[divided], (shape[divided] + 3) & -4);
        }
        return shape;
    }

    @Override
    public long[] parametersFor(long[] parameters, long[] chunkShape) {
        ZfpFilterHeader header = ZfpFilterHeader.decodeSound(parameters);
        long[] extents = ZfpField.extentsToWrite(chunkShape);
        if (!ZfpFilterHeader.holds(extents)) {
            extents = new long[] {BlockDescription.bytes(extents, 1)};
        }
        ZfpField field = new ZfpField(header.field().number, extents);
        ZfpMode mode = header.mode();
        if (mode.isFixedRate()) {
            mode = ZfpMode.of("rate", Math.scalb((double) mode.mostBits(), -2 * header.field().ndim), field);
        }
        return new ZfpFilterHeader(field, mode).encode();
    }

    @Override
    public byte @Nullable [] encodeChunk(byte[] plain, long[] parameters) {
        ZfpFilterHeader header = ZfpFilterHeader.decodeSound(parameters);
        ZfpField field = header.field();
        BitOutput bits = new BitOutput();
        if (!new ZfpBlockEncoder(field.number, field.ndim, header.mode())
                .encode(littleEndian(plain), field.wholeBox(), bits)) {
            return null;
        }
        byte[] words = new byte[bits.paddedSize()];
        bits.copyTo(ByteBuffer.wrap(words));
        return Arrays.copyOf(words, (bits.position() + 7) / Byte.SIZE);
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}

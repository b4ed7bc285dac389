package org.jadios.codec.zfp;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Consumer;
import org.jadios.DataType;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.codec.Operation;
import org.jadios.storage.BlockSource;
import org.jadios.storage.Workers;

/**
 * The checked parameter of a {@code zfp} operation, and the encoder that compresses with it. It declines every type but
 * float and double: zfp bounds no error of integers, and would code the two parts of complex numbers as neighbours.
 *
 * @param key {@code accuracy}, {@code precision} or {@code rate}
 * @param value that parameter's, as decimal text
 */
record ZfpEncoder(String key, String value) implements Encoder {
    @Override
    public Operation describe() {
        return new Operation("zfp", Map.of(key, value));
    }

    @Override
    public boolean isLossy() {
        return true;
    }

    @Override
    public boolean encode(BlockSource plain, BlockDescription block, Workers workers, Consumer<ByteBuffer> out) {
        // ADIOS2 cannot decode a single element.
        if (!compresses(block.type()) || plain.size() <= block.elementSize()) {
            return false;
        }
        ZfpField field = new ZfpField(numberOf(block.type()), ZfpField.extentsToWrite(block.count()));
        out.accept(ZfpPayload.header(field, key, value));
        return new ZfpWriter(plain, field, modeFor(field), workers, out).write();
    }

    /** The filter's header is for a chunk of one zfp block here, until the filter is told the real shape. */
    @Override
    public Hdf5Filter asHdf5Filter(DataType<?, ?> type) {
        if (!compresses(type)) {
            return Hdf5Filter.deflate(1, true, "zfp, which takes only float and double");
        }
        ZfpField field = new ZfpField(numberOf(type), new long[] {4, 4, 4});
        return new Hdf5Filter(ZfpCodec.FILTER, new ZfpFilterHeader(field, modeFor(field)).encode(), false, "");
    }

    private ZfpMode modeFor(ZfpField field) {
        return ZfpMode.of(key, Double.parseDouble(value), field);
    }

    private static boolean compresses(DataType<?, ?> type) {
        return type == DataType.FLOAT32 || type == DataType.FLOAT64;
    }

    private static ZfpNumber numberOf(DataType<?, ?> type) {
        return type == DataType.FLOAT32 ? ZfpNumber.FLOAT : ZfpNumber.DOUBLE;
    }
}

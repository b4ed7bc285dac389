package org.jadios.codec;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jadios.DataType;
import org.jadios.storage.BlockSource;
import org.jadios.storage.Workers;

/** A codec with checked parameters, which an engine calls to compress the blocks of one array. Immutable. */
public interface Encoder {
    /**
     * How the HDF5 engine compresses the array.
     *
     * @param id that of a {@link FilterEncoder}
     * @param parameters the filter's, for {@link FilterEncoder#parametersFor} to complete
     * @param shuffle whether HDF5's byte shuffle comes first
     * @param replaced what the user asked for and why deflate stands in for it, to end a warning; or empty
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Hdf5Filter(int id, long[] parameters, boolean shuffle, String replaced) {
        private static final int DEFLATE = 1;

        /** Returns the deflate filter, which every HDF5 reader has, at one of zlib's levels from 0 to 9. */
        public static Hdf5Filter deflate(int level, boolean shuffle, String replaced) {
            return new Hdf5Filter(DEFLATE, new long[] {level}, shuffle, replaced);
        }
    }

    /** Returns this encoder as plain text, from which {@code Codecs.encoder} makes an equal one on any rank. */
    Operation describe();

    /** Says that {@link #encode} will soon be called, so that the encoder can load a library in the background. */
    default void prepare() {}

    /**
     * Reads all of a block, and passes its whole {@linkplain OperatorCodec payload}, from the common header on, to {@code
     * out}. Calls of {@code out} come in order and one at a time, but may come from any thread. A buffer may be reused as
     * soon as the call returns. The block can be empty, or larger than the heap.
     *
     * @param workers the threads that the encoder may use
     * @return false if the encoder is {@linkplain #isLossy lossy} and declines the block
     */
    boolean encode(BlockSource plain, BlockDescription block, Workers workers, Consumer<ByteBuffer> out);

    /**
     * Returns whether values may change. Such an encoder is given only {@linkplain BlockSource#concurrent concurrent}
     * blocks, and declines one for which it cannot keep its error bound. The core then drops what it has output so far,
     * and stores the block exactly, so an engine never sees it decline. Of a block that it accepts it tells {@link
     * BlockSource#readsBackBetween} the min/max.
     */
    default boolean isLossy() {
        return false;
    }

    /** Returns the HDF5 filter for an array of the given type. */
    default Hdf5Filter asHdf5Filter(DataType<?, ?> type) {
        return Hdf5Filter.deflate(1, true, describe().codec() + ", so that any HDF5 tool reads it");
    }
}

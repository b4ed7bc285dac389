package org.jadios.codec;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jadios.storage.BlockSource;
import org.jadios.storage.Workers;

/** A codec with checked parameters, which an engine calls to compress the blocks of one array. Immutable. */
public interface Encoder {
    /**
     * How the HDF5 engine stores the array. It always writes the deflate filter, which every HDF5 reader has.
     *
     * @param level zlib's level, 0 to 9
     * @param shuffle whether HDF5's byte shuffle comes first
     * @param replaced the compressor that the user asked for instead, for a warning; empty if that was deflate
     */
    record DeflateSettings(int level, boolean shuffle, String replaced) {}

    /** Returns this encoder as plain text, from which {@link Codecs#encoder(Operation)} makes an equal one on any rank. */
    Operation describe();

    /**
     * Reads all of a block, and passes its whole {@linkplain OperatorCodec payload}, from the common header on, to {@code
     * out}. Calls of {@code out} come in order and one at a time, but may come from any thread. A buffer may be reused as
     * soon as the call returns. The block can be empty, or larger than the heap.
     *
     * @param workers the threads that the encoder may use
     */
    void encode(BlockSource plain, BlockDescription block, Workers workers, Consumer<ByteBuffer> out);

    /** Returns the settings of HDF5's deflate filter that come nearest to this encoder. */
    default DeflateSettings asDeflate() {
        return new DeflateSettings(1, true, describe().codec());
    }
}

package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.codec.Operation;
import org.jadios.storage.BlockSource;
import org.jadios.storage.Workers;

/**
 * The checked parameters of a {@code blosc} operation, and the encoder that compresses blocks with them.
 *
 * @param level from 0 to 9, on Blosc's scale
 * @param shuffle the rearrangement of bytes or bits before compression
 * @param blockSize the plain bytes of a sub-block, or 0 to let the writer choose
 * @param threshold blocks of fewer bytes are stored plain
 * @param threads the number of threads that compress, or 0 to use the engine's
 */
public record BloscEncoder(
        Compressor compressor, int level, Shuffle shuffle, int blockSize, long threshold, int threads)
        implements Encoder {
    /** The compressors that can be written. */
    public enum Compressor {
        ZSTD,
        LZ4,
        LZ4HC,
        ZLIB
    }

    /** What is shuffled before compression: nothing, bytes or bits. */
    public enum Shuffle {
        NONE,
        BYTE,
        BIT
    }

    @Override
    public Operation describe() {
        String doShuffle = switch (shuffle) {
            case NONE -> "BLOSC_NOSHUFFLE";
            case BYTE -> "BLOSC_SHUFFLE";
            case BIT -> "BLOSC_BITSHUFFLE";
        };
        return new Operation(
                "blosc",
                Map.of(
                        "compressor", compressorName(),
                        "clevel", Integer.toString(level),
                        "doshuffle", doShuffle,
                        "blocksize", Integer.toString(blockSize),
                        "threshold", Long.toString(threshold),
                        "nthreads", Integer.toString(threads)));
    }

    @Override
    public void encode(BlockSource plain, BlockDescription block, Workers workers, Consumer<ByteBuffer> out) {
        BloscWriter.write(plain, block.elementSize(), this, workers, out);
    }

    @Override
    public DeflateSettings asDeflate() {
        return new DeflateSettings(
                level, shuffle != Shuffle.NONE, compressor == Compressor.ZLIB ? "" : compressorName());
    }

    private String compressorName() {
        return compressor.name().toLowerCase(Locale.ROOT);
    }
}

package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jadios.DataType;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.codec.Operation;
import org.jadios.codec.compressor.NativePreloader;
import org.jadios.codec.zstd.ZstdCodec;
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
 * @param filter what the HDF5 engine writes
 */
public record BloscEncoder(
        Compressor compressor, int level, Shuffle shuffle, int blockSize, long threshold, int threads, Filter filter)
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

    /** The HDF5 filters that can stand for the operation. */
    public enum Filter {
        DEFLATE,
        ZSTD,
        BLOSC
    }

    /** Returns the settings in the parameters of HDF5's Blosc filter, with lz4 for a compressor that is only read. */
    static BloscEncoder ofFilter(long[] parameters) {
        Compressor compressor = Compressor.LZ4;
        for (Compressor candidate : Compressor.values()) {
            compressor = inFilter(candidate) == parameters[6] ? candidate : compressor;
        }
        Shuffle shuffle = parameters[5] == 1 ? Shuffle.BYTE : parameters[5] == 2 ? Shuffle.BIT : Shuffle.NONE;
        return new BloscEncoder(
                compressor,
                (int) Math.max(0, Math.min(9, parameters[4])),
                shuffle,
                0,
                BloscWriter.LEAST_THRESHOLD,
                0,
                Filter.BLOSC);
    }

    private static int inFilter(Compressor compressor) {
        return switch (compressor) {
            case LZ4 -> 1;
            case LZ4HC -> 2;
            case ZLIB -> 4;
            case ZSTD -> 5;
        };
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
                        "compressor",
                        compressorName(),
                        "clevel",
                        Integer.toString(level),
                        "doshuffle",
                        doShuffle,
                        "blocksize",
                        Integer.toString(blockSize),
                        "threshold",
                        Long.toString(threshold),
                        "nthreads",
                        Integer.toString(threads),
                        "hdf5filter",
                        filter.name().toLowerCase(Locale.ROOT)));
    }

    @Override
    public void prepare() {
        if (compressor == Compressor.ZSTD) {
            NativePreloader.loadZstd();
        }
    }

    @Override
    public boolean encode(BlockSource plain, BlockDescription block, Workers workers, Consumer<ByteBuffer> out) {
        BloscWriter.write(plain, block.elementSize(), this, workers, out);
        return true;
    }

    @Override
    public Hdf5Filter asHdf5Filter(DataType<?, ?> type) {
        boolean shuffled = shuffle != Shuffle.NONE;
        if (filter == Filter.DEFLATE) {
            return Hdf5Filter.deflate(
                    level,
                    shuffled,
                    compressor == Compressor.ZLIB
                            ? ""
                            : compressorName()
                                    + ", so that any HDF5 tool reads it. The operation's hdf5filter chooses another filter");
        } else if (filter == Filter.ZSTD) {
            return new Hdf5Filter(
                    ZstdCodec.FILTER, new long[] {BloscStreams.zstdLevel(Math.max(1, level))}, shuffled, "");
        }
        long shuffleCode = shuffle == Shuffle.BIT ? 2 : shuffled ? 1 : 0;
        return new Hdf5Filter(
                BloscCodec.FILTER,
                new long[] {2, 2, type.size(), 0, level, shuffleCode, inFilter(compressor)},
                false,
                "");
    }

    private String compressorName() {
        return compressor.name().toLowerCase(Locale.ROOT);
    }
}

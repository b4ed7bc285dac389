package org.jadios.codec;

/**
 * A checked {@code blosc} operation.
 *
 * @param codec the compressor
 * @param level Blosc's scale, 0 to 9
 * @param shuffle the filter applied first
 * @param blockSize the plain bytes of a sub-block, or 0 for the engine's choice
 * @param threshold blocks of fewer bytes are stored plain
 * @param threads the threads asked for, or 0 for the engine's own
 */
public record Compression(Codec codec, int level, Shuffle shuffle, int blockSize, long threshold, int threads) {
    /** The compressors that can be written. */
    public enum Codec {
        ZSTD,
        LZ4,
        LZ4HC,
        ZLIB
    }

    /** The filters that can be written. */
    public enum Shuffle {
        NONE,
        BYTE,
        BIT
    }
}

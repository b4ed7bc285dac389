package org.jadios.bp.bp5.record;

import java.util.zip.CRC32;

/**
 * A digest of the last bytes of one step's metadata, by which a reader tells with one small read whether the step is still
 * stored. A writer that cuts a dataset back truncates that metadata before it touches any data, and the bytes of a jadios
 * step end in a salt that no other run has.
 *
 * @param position where the sampled bytes begin in {@code md.0}
 */
public record MetadataSample(long position, int length, long digest) {
    /** The most bytes that are sampled. */
    public static final int SIZE = 4096;

    /** Returns the sample of a step's metadata, or of its end. */
    public static MetadataSample of(MetadataBytes metadata) {
        int length = Math.min(SIZE, metadata.size());
        int start = metadata.size() - length;
        // Not CRC32C, in which bytes that end in their own CRC32C would cancel themselves out.
        CRC32 crc = new CRC32();
        crc.update(metadata.buffer().slice(start, length));
        return new MetadataSample(metadata.origin() + start, length, crc.getValue());
    }
}

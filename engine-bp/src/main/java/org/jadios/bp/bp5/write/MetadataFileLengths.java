package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;

/**
 * The lengths that BP5's three metadata files have when they hold some number of whole steps.
 *
 * @param index 0 if the index has no whole header
 */
record MetadataFileLengths(long steps, long index, long metadata, long formats) {
    /** A dataset that has yet to be created. */
    static final MetadataFileLengths NOTHING = new MetadataFileLengths(0, 0, 0, 0);

    /** Returns the lengths after a step that adds the given bytes. */
    MetadataFileLengths after(ByteBuffer newFormats, ByteBuffer block, ByteBuffer records) {
        return new MetadataFileLengths(
                steps + 1, index + records.remaining(), metadata + block.remaining(), formats + newFormats.remaining());
    }
}

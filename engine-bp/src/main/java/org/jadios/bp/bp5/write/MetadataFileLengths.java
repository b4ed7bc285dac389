package org.jadios.bp.bp5.write;

/**
 * The lengths that BP5's three metadata files have when they hold some number of whole steps.
 *
 * @param index 0 if the index has no whole header
 */
record MetadataFileLengths(long steps, long index, long metadata, long formats) {
    /** A dataset that has yet to be created. */
    static final MetadataFileLengths NOTHING = new MetadataFileLengths(0, 0, 0, 0);
}

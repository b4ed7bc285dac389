package org.jadios.bp.bp5.write;

/**
 * Where the metadata files end after some number of whole steps.
 *
 * @param index 0 if the index has no whole header
 */
record Ends(long steps, long index, long metadata, long formats) {
    /** A dataset that has yet to be created. */
    static final Ends NOTHING = new Ends(0, 0, 0, 0);
}

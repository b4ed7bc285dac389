package org.jadios.aggregation;

/** A target in which a rank can set room aside without asking the other ranks. */
public interface Space extends ByteTarget {
    /** Sets aside the given number of bytes at a multiple of the alignment, and returns their position. */
    long reserve(long size, long alignment);

    /** Rounds a position up to a multiple of the alignment. */
    static long align(long position, long alignment) {
        return Math.addExact(position, Math.floorMod(-position, alignment));
    }
}

package org.jadios.aggregation;

import org.jadios.storage.ByteTarget;

/** A destination for bytes in which a rank can reserve a range for itself without asking the other ranks. */
public interface ReservableSpace extends ByteTarget {
    /** Sets aside the given number of bytes at a multiple of the alignment, and returns their position. */
    long reserve(long size, long alignment);

    /** Rounds a position up to a multiple of the alignment. */
    static long align(long position, long alignment) {
        return Math.addExact(position, Math.floorMod(-position, alignment));
    }
}

package org.jadios.storage;

import java.nio.ByteBuffer;

/** The elements of one block, as dense little-endian row-major bytes, for an engine or a codec to store. */
public interface BlockSource {
    /** Returns the number of bytes. */
    long size();

    /** Returns whether several threads may read, in any order. If not, the putting thread reads in rising order. */
    boolean concurrent();

    /** Fills a little-endian buffer with whole elements from the given byte offset, and advances its position. */
    void read(long offset, ByteBuffer into);

    /**
     * Takes the least and greatest of the values that readers will get, from a lossy codec that has encoded the whole block.
     * They are to be stored in place of those of the elements.
     */
    default void readsBackBetween(double min, double max) {}
}

package org.jadios.storage;

import java.nio.ByteBuffer;

/**
 * The elements of one put, as dense little-endian row-major bytes. The core takes min/max as they are read, so an engine
 * reads every byte, and looks at min/max only afterwards.
 */
public interface BlockSource {
    /** Returns the number of bytes. */
    long size();

    /** Returns whether several threads may read, in any order. If not, the putting thread reads in rising order. */
    boolean concurrent();

    /** Fills a little-endian buffer with whole elements from the given byte offset, and advances its position. */
    void read(long offset, ByteBuffer into);
}

package org.jadios.core.engine;

import java.nio.ByteBuffer;
import org.jadios.core.kernel.MinMaxScanner;
import org.jspecify.annotations.Nullable;

/** The elements of one put, as dense little-endian row-major bytes. Copying them changes nothing. */
public interface PutData {
    /** Returns the number of bytes. */
    long size();

    /** Returns whether several threads may copy, in any order. If not, the putting thread copies in rising order. */
    boolean concurrent();

    /**
     * Fills a little-endian buffer with whole elements from the given byte offset, and advances its position.
     *
     * @return the min/max of those elements, taken while they were in the cache; null if they are switched off, or the
     *     type has no order
     */
    @Nullable
    MinMaxScanner copy(long offset, ByteBuffer into);
}

package org.jadios.core.engine;

import java.nio.ByteBuffer;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MinMaxScanner;
import org.jspecify.annotations.Nullable;

/**
 * The elements of a put that are exactly one of the program's Java arrays, as most are.
 *
 * @param size the number of stored bytes
 * @param minMax whether the settings ask for min/max
 */
public record WholeArray(DataType<?, ?> type, Object array, long size, boolean minMax) implements PutData {
    @Override
    public boolean concurrent() {
        return true;
    }

    @Override
    public @Nullable MinMaxScanner copy(long offset, ByteBuffer into) {
        int first = (int) (offset / type.size());
        int count = into.remaining() / type.size();
        MinMaxScanner scanner = minMax && type.isReal() ? new MinMaxScanner(type) : null;
        if (scanner != null) {
            // The scan comes first, since it can compute while it waits for memory, and the copy cannot.
            scanner.scan(array, first, first + count);
        }
        ElementArray.ofArray(type, type.size(), array).copyOut(first, count, into, into.position());
        into.position(into.limit());
        return scanner;
    }
}

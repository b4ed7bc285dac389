package org.jadios.codec;

import java.nio.ByteOrder;
import java.util.Arrays;
import org.jadios.DamagedException;
import org.jadios.DataType;

/**
 * What a codec is told about the block that it compresses or decompresses: its element type, extents and byte order.
 *
 * @param count the block's extents, in the order in which the writer stored them
 * @param order the writer's byte order
 * @param writerMinorVersion 12 for ADIOS2 2.12, or -1 if the release is not known or jadios is the writer
 */
@SuppressWarnings("ArrayRecordComponent")
public record BlockDescription(
        DataType<?, ?> type, int elementSize, long[] count, ByteOrder order, int writerMinorVersion) {
    /** Returns the number of decoded bytes. */
    public long plainSize() {
        return bytes(count, elementSize);
    }

    /** Returns the plain size of a block whose extents come from a file, or fails if they are impossible. */
    public static long bytes(long[] count, int elementSize) {
        long size = elementSize;
        for (long extent : count) {
            if (extent < 0 || (extent > 0 && size > Long.MAX_VALUE / extent)) {
                throw new DamagedException("A block cannot have the extents " + Arrays.toString(count));
            }
            size *= extent;
        }
        return size;
    }
}

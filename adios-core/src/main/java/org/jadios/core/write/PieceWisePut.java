package org.jadios.core.write;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.PieceSource;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.MinMaxScanner;
import org.jspecify.annotations.Nullable;

/**
 * The data of a {@code putPieces} call. It asks the program's callback for one piece after another as the engine copies them.
 */
final class PieceWisePut extends PutSource {
    private static final int PIECE = 4 << 20;

    private final PieceSource source;
    private final long[] extents;
    private final long[] strides;
    private final byte[] piece;

    /** The elements that the piece holds. */
    private long start;

    private long end;

    PieceWisePut(DataType<?, ?> type, Box box, boolean minMax, PieceSource source) {
        super(type, box, minMax);
        this.source = source;
        extents = box.count();
        strides = BoxWalk.strides(extents);
        piece = new byte[(int) Math.min(PIECE, size())];
    }

    @Override
    public boolean concurrent() {
        return false;
    }

    @Override
    void copy(long first, int count, ByteBuffer into, int at, @Nullable MinMaxScanner scanner) {
        int size = type.size();
        for (int done = 0, n; done < count; done += n) {
            long element = first + done;
            if (element < start || element >= end) {
                produce(element);
            }
            n = (int) Math.min(count - done, end - element);
            into.put(at + done * size, piece, (int) (element - start) * size, n * size);
        }
        if (scanner != null) {
            scanner.scanStored(into, at, count);
        }
    }

    /** Asks for the largest box that begins at the given element, is contiguous in the block, and fits the piece. */
    private void produce(long element) {
        long room = PIECE / type.size();
        long[] first = new long[extents.length];
        Arrays.setAll(first, d -> element / strides[d] % extents[d]);
        long[] count = extents.clone();
        int cut = 0;
        while (strides[cut] > room || element % strides[cut] != 0) {
            count[cut++] = 1;
        }
        count[cut] = Math.min(extents[cut] - first[cut], room / strides[cut]);
        Box box = Box.of(first, count);
        int length = (int) box.elementCount() * type.size();
        Arrays.fill(piece, 0, length, (byte) 0);
        source.fill(box, ByteBuffer.wrap(piece).slice(0, length).order(ByteOrder.LITTLE_ENDIAN));
        start = element;
        end = element + box.elementCount();
    }
}

package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.List;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.core.engine.RankMessage;
import org.jadios.storage.BufferPool;

/**
 * Gives the arrays of one step their places in the file. Every rank works out the same places.
 *
 * <pre>
 * commit record | arrays of known length | rank 0's packed chunks | rank 1's | ... | metadata, with the small arrays
 * </pre>
 *
 * No two ranks write to the same 4 KiB of the file, since clients of a network file system send back whole pages.
 */
final class StepPlan {
    /** The address of an array that rank 0 assembles and writes with the metadata. */
    static final long WITH_METADATA = -1;

    /** The address of an array whose chunks follow each other without gaps, wherever their owners put them. */
    static final long PACKED = -2;

    private static final int FILE_PAGE = 4096;
    private static final int SMALL_ARRAY_BYTES = 64 * 1024;
    private static final long SMALL_BYTES_PER_STEP = 8 << 20;

    /** Larger arrays start at a multiple of a piece, which lets the page cache take each piece in one large page. */
    private static final long LARGE_ARRAY_BYTES = 8 << 20;

    private final long start;
    private final List<Placed> arrays = new ArrayList<>();
    private long end;
    private long smallBytes;
    private boolean hasPacked;

    /**
     * An array and its place.
     *
     * @param address that of its first piece, or {@link #WITH_METADATA}, or {@link #PACKED}
     * @param stride the distance between its pieces
     * @param ownedByRoot whether it is so small that rank 0 owns its only piece
     */
    record Placed(ArrayPlan plan, long address, long stride, boolean ownedByRoot) {}

    /** Starts a plan whose first array may begin at the given address. */
    StepPlan(long start) {
        this.start = start;
        end = start;
    }

    void add(ArrayPlan plan) {
        long bytes = plan.elements * plan.size;
        boolean small = bytes <= SMALL_ARRAY_BYTES
                && plan.pieceCount() <= 1
                && (bytes == 0 || smallBytes + bytes <= SMALL_BYTES_PER_STEP);
        smallBytes += small ? bytes : 0;
        if (plan.chunks != null && (plan.sparse || plan.storage.compression() != null)) {
            hasPacked = true;
            arrays.add(new Placed(plan, PACKED, 0, small));
        } else if (small) {
            arrays.add(new Placed(plan, WITH_METADATA, 0, true));
        } else {
            long address = ReservableSpace.align(end, bytes >= LARGE_ARRAY_BYTES ? BufferPool.PIECE : FILE_PAGE);
            long stride = plan.chunks == null ? BufferPool.PIECE : alignToPage(plan.storedBytes(0));
            arrays.add(new Placed(plan, address, stride, false));
            end = alignToPage(address + (plan.chunks == null ? bytes : plan.pieceCount() * stride));
        }
    }

    static long alignToPage(long address) {
        return ReservableSpace.align(address, FILE_PAGE);
    }

    List<Placed> arrays() {
        return arrays;
    }

    boolean hasPacked() {
        return hasPacked;
    }

    /** Returns the address after the arrays of known length, where rank 0's packed chunks begin. */
    long end() {
        return end;
    }

    byte[] toMessage() {
        RankMessage.Out message = new RankMessage.Out().putLong(start);
        return message.putList(arrays, array -> array.plan.storage.writeTo(message.putVariable(array.plan.variable)))
                .toArray();
    }

    static StepPlan fromMessage(byte[] bytes) {
        RankMessage.In message = new RankMessage.In(bytes);
        StepPlan plan = new StepPlan(message.getLong());
        for (int left = message.getInt(); left > 0; left--) {
            plan.add(new ArrayPlan(message.getVariable(), ArrayStorage.readFrom(message)));
        }
        return plan;
    }
}

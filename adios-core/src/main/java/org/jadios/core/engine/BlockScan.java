package org.jadios.core.engine;

import java.nio.ByteBuffer;
import org.jadios.DataType;
import org.jadios.core.kernel.MinMaxScanner;
import org.jadios.storage.BlockSource;
import org.jspecify.annotations.Nullable;

/** An engine's pass over the elements of one put, which combines the min/max of the pieces into those of the block. */
public final class BlockScan implements BlockSource {
    private final PutData data;
    private @Nullable MinMaxScanner seen;

    /** Starts a pass that has read nothing. */
    public BlockScan(PutData data) {
        this.data = data;
    }

    @Override
    public long size() {
        return data.size();
    }

    @Override
    public boolean concurrent() {
        return data.concurrent();
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        MinMaxScanner piece = into.hasRemaining() ? data.copy(offset, into) : null;
        if (piece != null) {
            add(piece);
        }
    }

    @Override
    public synchronized void readsBackBetween(double min, double max) {
        if (seen != null) {
            seen.replace(min, max);
        }
    }

    private synchronized void add(MinMaxScanner piece) {
        if (seen != null) {
            piece.add(seen);
        }
        seen = piece;
    }

    /**
     * Writes the min/max of all that was read as two elements at a byte index, in the form of {@link BlockTable#minMax}.
     * They are those of an empty block if min/max are switched off. Writes nothing for a type without an order.
     *
     * @return the block's {@link BlockFlags}
     */
    public byte storeMinMax(DataType<?, ?> type, ByteBuffer pairs, int at) {
        if (!type.isReal()) {
            return 0;
        }
        MinMaxScanner scanner = minMax(type);
        scanner.store(pairs, at);
        return flagsOf(scanner);
    }

    /** Returns a scanner that has seen all that was read of a real type, or nothing if min/max are switched off. */
    public synchronized MinMaxScanner minMax(DataType<?, ?> type) {
        return seen != null ? seen : new MinMaxScanner(type);
    }

    /** Returns the {@link BlockFlags} for a scanner that has seen all of a block, or nothing. */
    public static byte flagsOf(MinMaxScanner scanner) {
        if (scanner.isEmpty() && !scanner.sawNaN()) {
            return 0;
        }
        return (byte) (BlockFlags.EXACT | (scanner.sawNaN() ? BlockFlags.HAS_NAN : BlockFlags.NO_NAN));
    }
}

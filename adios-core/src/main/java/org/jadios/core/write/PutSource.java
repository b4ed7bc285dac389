package org.jadios.core.write;

import java.nio.ByteBuffer;
import org.jadios.DataType;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MinMaxScanner;
import org.jadios.storage.BlockSource;
import org.jspecify.annotations.Nullable;

/** The elements of one put, whose min/max are taken piece by piece, while each piece is in the cache. */
abstract class PutSource implements BlockSource {
    final DataType<?, ?> type;
    private final PendingVariable variable;
    private final int block;
    private final long size;
    private final boolean minMax;
    private @Nullable MinMaxScanner seen;

    /**
     * A block that was just added to its variable.
     *
     * @param minMax whether the settings ask for min/max
     */
    record Slot(PendingVariable variable, int block, long elements, boolean minMax) {}

    PutSource(Slot slot) {
        variable = slot.variable;
        block = slot.block;
        type = variable.declaration().type();
        size = slot.elements * type.size();
        boolean ordered = type.isReal();
        minMax = slot.minMax && ordered;
        if (ordered && (size == 0 || !minMax)) {
            variable.storeMinMax(block, new MinMaxScanner(type));
        }
    }

    /** Copies elements to a byte index of the buffer, and shows them to the extremes if there are any. */
    abstract void copy(long first, int count, ByteBuffer into, int at, @Nullable MinMaxScanner extremes);

    @Override
    public final long size() {
        return size;
    }

    @Override
    public final void read(long offset, ByteBuffer into) {
        if (!into.hasRemaining()) {
            return;
        }
        // Element sizes are powers of two.
        int shift = Integer.numberOfTrailingZeros(type.size());
        MinMaxScanner extremes = minMax ? new MinMaxScanner(type) : null;
        copy(offset >> shift, into.remaining() >> shift, into, into.position(), extremes);
        if (extremes != null && into.remaining() == size) {
            variable.storeMinMax(block, extremes);
        } else if (extremes != null) {
            merge(extremes);
        }
        into.position(into.limit());
    }

    private synchronized void merge(MinMaxScanner extremes) {
        if (seen != null) {
            extremes.add(seen);
        }
        seen = extremes;
        variable.storeMinMax(block, extremes);
    }

    /** A put from an array or a buffer. */
    static final class FromMemory extends PutSource {
        private final ElementArray elements;
        private final @Nullable BoxWalk walk;

        /** Without a walk, the block is the whole memory. */
        FromMemory(Slot slot, ElementArray elements, @Nullable BoxWalk walk) {
            super(slot);
            this.elements = elements;
            this.walk = walk;
        }

        @Override
        public boolean concurrent() {
            return true;
        }

        @Override
        void copy(long first, int count, ByteBuffer into, int at, @Nullable MinMaxScanner extremes) {
            if (walk == null) {
                copyRun((int) first, count, into, at, extremes);
            } else {
                walk.forEach(
                        first,
                        first + count,
                        (source, target, length) -> copyRun(
                                (int) source, length, into, at + (int) (target - first) * type.size(), extremes));
            }
        }

        private void copyRun(int index, int count, ByteBuffer into, int at, @Nullable MinMaxScanner extremes) {
            elements.copyOut(index, count, into, at);
            if (extremes == null) {
                return;
            }
            if (elements.memory() instanceof ByteBuffer) {
                extremes.scanStored(into, at, count);
            } else {
                extremes.scan(elements.memory(), index, index + count);
            }
        }
    }
}

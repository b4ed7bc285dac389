package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jadios.Box;
import org.jadios.Partition;
import org.jadios.Selection;
import org.jadios.UsageException;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.StoredType;

/** The items of all sequences of an array, end to end, as the {@link EncodedElements} of a 1-D array with one block. */
final class SequenceItems implements EncodedElements {
    private final StoredType sequence;
    private final StoredType item;
    private final ElementHeap heap;
    private final ByteBuffer sequences;

    /** For each sequence the number of items before it, and last the number of all. */
    private final long[] starts;

    /** Takes the stored sequences, which only say how many items each has and where those are. */
    SequenceItems(StoredType sequence, StoredType item, ByteBuffer sequences, ElementHeap heap) {
        this.sequence = sequence;
        this.item = item;
        this.sequences = sequences;
        this.heap = heap;
        starts = new long[sequences.limit() / sequence.size() + 1];
        for (int i = 1; i < starts.length; i++) {
            starts[i] = starts[i - 1]
                    + Integer.toUnsignedLong(sequence.element(sequences, i - 1).getInt());
        }
    }

    @Override
    public StoredType type() {
        return item;
    }

    @Override
    public ElementHeap heap() {
        return heap;
    }

    @Override
    public long[] shape() {
        return new long[] {starts[starts.length - 1]};
    }

    @Override
    public int joinedDimension() {
        return -1;
    }

    @Override
    public List<Box> blocks() {
        return List.of(Box.ofCount(shape()));
    }

    @Override
    public int[] writers() {
        return new int[1];
    }

    @Override
    public Box resolve(Selection selection) {
        int block = selection.block().orElse(0);
        if (block > 0) {
            throw new UsageException("there is no block " + block + ": the items of sequences are one block");
        }
        Selection.Internal.Share share = Selection.Internal.share(selection).orElse(new Selection.Internal.Share(0, 1));
        Partition rows = Partition.even(share.index(), share.parts(), shape()[0]);
        return Box.of(rows.offset(), rows.count());
    }

    @Override
    public ByteBuffer read(int block, Box box, boolean failOnHoles) {
        ByteBuffer items = ByteBuffer.allocate((int) box.count(0) * item.size());
        int found = Arrays.binarySearch(starts, box.start(0));
        for (int i = found >= 0 ? found : -found - 2; items.hasRemaining(); i++) {
            ByteBuffer one = heap.items(sequence.element(sequences, i), item.size());
            int skipped = (int) Math.max(0, box.start(0) - starts[i]) * item.size();
            items.put(one.slice(skipped, Math.min(one.limit() - skipped, items.remaining())));
        }
        return items.flip();
    }
}

package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MinMaxScanner;

/**
 * Looks at the chunks of an array with a lossy filter as readers will get them. Their holes must still be zero, and each
 * block's min/max must be those of what is read. A block can lie in the chunks of several ranks, so rank 0 joins what they
 * found. Thread-safe.
 */
final class LossyChunks {
    private final ArrayPlan plan;
    private final DataType<?, ?> type;
    private final Map<Integer, MinMaxScanner> byBlock = new HashMap<>();

    LossyChunks(ArrayPlan plan) {
        this.plan = plan;
        type = plan.variable.spec().type();
    }

    /** Returns whether all of a decoded chunk that its blocks do not cover is zero, up to the edge of the dataset. */
    boolean holesAreZero(long piece, List<Integer> blocks, byte[] read) {
        long start = plan.start(piece);
        BitSet holes = new BitSet();
        holes.set(0, plan.length(piece) * plan.size);
        for (int block : blocks) {
            plan.walk(block).forEach(plan.from(block, piece), plan.to(block, piece), (inDataset, inBlock, run) -> {
                int first = (int) (inDataset - start);
                holes.clear(first * plan.size, (first + run) * plan.size);
            });
        }
        return holes.stream().allMatch(at -> read[at] == 0);
    }

    /** Adds each block's part of a decoded chunk to its min/max. */
    void scan(long piece, List<Integer> blocks, byte[] read) {
        long start = plan.start(piece);
        Object values = ElementArray.decode(type, ElementArray.littleEndian(read));
        for (int block : blocks) {
            MinMaxScanner part = new MinMaxScanner(type);
            plan.walk(block).forEach(plan.from(block, piece), plan.to(block, piece), (inDataset, inBlock, run) -> {
                int first = (int) (inDataset - start);
                part.scan(values, first, first + run);
            });
            synchronized (this) {
                of(block).add(part);
            }
        }
    }

    private MinMaxScanner of(int block) {
        return byBlock.computeIfAbsent(block, unused -> new MinMaxScanner(type));
    }

    /** Returns the number and the min/max of each block that was scanned. */
    @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
    synchronized byte[] report() {
        ByteBuffer report = ElementArray.littleEndian(new byte[byBlock.size() * entrySize()]);
        int at = 0;
        for (Map.Entry<Integer, MinMaxScanner> block : byBlock.entrySet()) {
            block.getValue().store(report.putInt(at, block.getKey()), at + Integer.BYTES);
            at += entrySize();
        }
        return report.array();
    }

    private int entrySize() {
        return Integer.BYTES + 2 * plan.size;
    }

    /** Replaces the min/max of the values that were put, where they were taken, by those that the ranks report. */
    synchronized void replaceMinMax(byte[] minMax, List<PieceReport> reports) {
        for (PieceReport report : reports) {
            ByteBuffer entries = ElementArray.littleEndian(report.readBack());
            for (int at = 0; at < entries.limit(); at += entrySize()) {
                of(entries.getInt(at)).addPair(entries, at + Integer.BYTES);
            }
        }
        ByteBuffer pairs = ElementArray.littleEndian(minMax);
        byBlock.forEach((block, read) -> {
            MinMaxScanner put = new MinMaxScanner(type);
            put.addPair(pairs, 2 * block * plan.size);
            if (put.result().isPresent()) {
                read.store(pairs, 2 * block * plan.size);
            }
        });
    }
}

package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import java.util.zip.CRC32C;
import org.jadios.DataType;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.aggregation.Subfile;
import org.jadios.bp.bp5.record.BlockLocations;
import org.jadios.bp.bp5.record.PageChecksums;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.DeferredBlocks;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.kernel.ArrayPacker;
import org.jadios.core.kernel.MinMaxScanner;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteTarget;

/**
 * Lays out and writes what one rank stores in a {@code flush} or {@code endStep}: its staged bytes, and after them its
 * plain deferred blocks. Those form <em>runs</em>, each of one large block or of as many small ones as fit into a piece. A
 * run of small blocks takes one system call, and no object for a block that is a whole array.
 */
final class DeferredBatch implements ObjLongConsumer<ByteTarget> {
    private final DeferredBlocks blocks;
    private final StagingBuffer staging;
    private final Subfile subfile;
    private final BlockWriter writer;
    private final BlockLocations places;
    private final long base;
    private final boolean takesAll;

    /** For each run, the index of its first block, and then the number of all blocks. */
    private int[] firstOfRun = new int[8];

    private long[] offsetOfRun = new long[8];
    private int runs;
    private long end;

    /** Plans the batch. The blocks' locations count from {@code base}. */
    DeferredBatch(
            DeferredBlocks blocks,
            StagingBuffer staging,
            Subfile subfile,
            BlockWriter writer,
            BlockLocations places,
            long base) {
        this.blocks = blocks;
        this.staging = staging;
        this.subfile = subfile;
        this.writer = writer;
        this.places = places;
        this.base = base;
        takesAll = blocks.allPlain();
        end = staging.size();
        // The JIT compiles a method after far fewer rounds than it needs to replace a running loop.
        for (int index = 0, count = blocks.size(); index < count; index++) {
            place(index);
        }
        firstOfRun[runs] = blocks.size();
    }

    /** Returns whether a block belongs in a batch, as opposed to being empty or compressed. */
    static boolean takes(DeferredBlocks blocks, int index) {
        return blocks.bytes(index) > 0 && blocks.variable(index).compression() == null;
    }

    private void place(int index) {
        if (!takesAll && !takes(blocks, index)) {
            return;
        }
        long size = blocks.bytes(index);
        if (runs == 0 || end - offsetOfRun[runs - 1] + size > BufferPool.PIECE) {
            startRun(index, size);
        }
        places.setFloating(blocks.variable(index), blocks.block(index), end, size);
        end = Math.addExact(end, writer.footprint(size));
    }

    private void startRun(int index, long size) {
        if (runs + 1 == firstOfRun.length) {
            firstOfRun = Arrays.copyOf(firstOfRun, 2 * runs);
            offsetOfRun = Arrays.copyOf(offsetOfRun, 2 * runs);
        }
        if (size > BufferPool.PIECE) {
            end = ReservableSpace.align(end, subfile.alignmentFor(size));
        }
        firstOfRun[runs] = index;
        offsetOfRun[runs++] = end;
    }

    private boolean isLarge(int run) {
        return blocks.bytes(firstOfRun[run]) > BufferPool.PIECE;
    }

    /** Returns the number of bytes. */
    long size() {
        return end;
    }

    /** Writes the batch from the given position on. */
    @Override
    public void accept(ByteTarget target, long position) {
        places.settle(position - base);
        staging.copyTo(target, position);
        int first = 0;
        for (int run = 0; run < runs && subfile.needsOrder(); run++) {
            if (isLarge(run)) {
                writeRuns(first, run + 1, target, position);
                first = run + 1;
            }
        }
        writeRuns(first, runs, target, position);
    }

    /** Writes some runs: the small ones together, and then each large one. */
    private void writeRuns(int from, int to, ByteTarget target, long position) {
        int[] small = new int[to - from];
        int smallCount = 0;
        for (int run = from; run < to; run++) {
            if (!isLarge(run)) {
                small[smallCount++] = run;
            }
        }
        writer.workers().forEach(smallCount, new SmallRuns(small, target, position));
        for (int run = from; run < to; run++) {
            if (isLarge(run)) {
                int index = firstOfRun[run];
                BlockScan scan = new BlockScan(blocks.data(index));
                writer.write(scan, target, position + offsetOfRun[run]);
                places.setMinMax(blocks.variable(index), blocks.block(index), scan);
            }
        }
    }

    /** Writes runs of small blocks, on any thread. */
    private final class SmallRuns implements LongConsumer {
        private final int[] numbers;
        private final ByteTarget target;
        private final long position;

        SmallRuns(int[] numbers, ByteTarget target, long position) {
            this.numbers = numbers;
            this.target = target;
            this.position = position;
        }

        @Override
        public void accept(long task) {
            int run = numbers[(int) task];
            ByteBuffer buffer = BufferPool.take();
            try {
                ArrayPacker packer = new ArrayPacker(buffer);
                MinMaxScanner scanner = new MinMaxScanner(DataType.FLOAT64);
                CRC32C crc = new CRC32C();
                for (int index = firstOfRun[run], last = firstOfRun[run + 1]; index < last; index++) {
                    append(index, buffer, packer, scanner, crc);
                }
                target.write(position + offsetOfRun[run], buffer.flip());
            } finally {
                BufferPool.give(buffer);
            }
        }
    }

    private void append(int index, ByteBuffer buffer, ArrayPacker packer, MinMaxScanner scanner, CRC32C crc) {
        if (!takesAll && !takes(blocks, index)) {
            return;
        }
        PutVariable variable = blocks.variable(index);
        Object array = blocks.array(index);
        if (array == null) {
            BlockScan scan = new BlockScan(blocks.data(index));
            writer.pack(scan, buffer);
            places.setMinMax(variable, blocks.block(index), scan);
            return;
        }
        DataType<?, ?> type = variable.declaration().type();
        int size = (int) blocks.bytes(index);
        if (type.isReal()) {
            scanner.restart(type);
            if (blocks.takesMinMax()) {
                scanner.scan(array, 0, size / type.size());
            }
            places.setMinMax(variable, blocks.block(index), scanner);
        }
        int start = buffer.position();
        packer.put(start, array);
        buffer.limit(start + size);
        PageChecksums checksums = writer.checksums();
        if (checksums != null) {
            checksums.append(buffer, crc);
        } else {
            buffer.position(start + size);
        }
    }
}

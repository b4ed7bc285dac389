package org.jadios.core.read;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.MinMax;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MinMaxScanner;
import org.jadios.storage.BufferPool;
import org.jadios.storage.StoredBytes;

/** The blocks of one variable in one step, and their min/max without NaN and empty blocks. */
record BlockStatistics(BlockLayout layout, long step, ChunkSource chunks) {
    private record StoredBlock(BlockStatistics of, int number) implements Block {
        @Override
        public int writer() {
            return of.layout.stored().blocks().writers()[number];
        }

        @Override
        public Box box() {
            return of.layout.box(number);
        }

        @Override
        public Optional<MinMax> minMax() {
            return of.minMax(number, number + 1);
        }

        @Override
        public String toString() {
            return "block " + number + " of rank " + writer() + ": " + box();
        }
    }

    List<Block> blocks() {
        return new AbstractList<>() {
            @Override
            public Block get(int index) {
                return new StoredBlock(BlockStatistics.this, Objects.checkIndex(index, size()));
            }

            @Override
            public int size() {
                return layout.size();
            }
        };
    }

    /** Returns the min/max of blocks {@code from} to {@code to - 1}. */
    Optional<MinMax> minMax(int from, int to) {
        StoredVariable stored = layout.stored();
        VariableSpec<?> spec = stored.spec();
        if (!spec.type().isReal()) {
            return Optional.empty();
        }
        MinMaxScanner extremes = new MinMaxScanner(spec.type());
        byte[] pairs = stored.blocks().minMax();
        for (int block = from; block < to; block++) {
            if (stored.content() instanceof StoredVariable.Values values) {
                extremes.scanStored(ElementArray.littleEndian(values.elements().get(block)), 0, 1);
            } else if (pairs != null
                    && layout.box(block).elementCount() > 0
                    && !extremes.addPair(ElementArray.littleEndian(pairs), block * 2 * spec.elementSize())
                    && !scan(block, extremes)) {
                return Optional.empty();
            }
        }
        return extremes.result();
    }

    /** ADIOS2 lets a NaN into a block's stored pair; the true pair is then only in the data, if that can be read. */
    private boolean scan(int block, MinMaxScanner extremes) {
        StoredVariable stored = layout.stored();
        if (stored.spec().unreadable() != null || stored.chunks().grid() != null) {
            return false;
        }
        int size = stored.spec().elementSize();
        long length = layout.box(block).elementCount() * size;
        StoredBytes bytes = chunks.open(stored, step, block);
        for (long done = 0; done < length; done += BufferPool.PIECE) {
            int piece = (int) Math.min(BufferPool.PIECE, length - done);
            Fetcher.withPiece(bytes, done, piece, read -> extremes.scanStored(read, 0, piece / size));
        }
        return true;
    }
}

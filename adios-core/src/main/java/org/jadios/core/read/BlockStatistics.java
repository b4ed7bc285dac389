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

/**
 * Answers a reader's questions about one variable in one step: its list of blocks, and their min/max. NaN and empty
 * blocks are left out of min/max.
 */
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
        MinMaxScanner scanner = new MinMaxScanner(spec.type());
        byte[] pairs = stored.blocks().minMax();
        for (int block = from; block < to; block++) {
            if (stored.content() instanceof StoredVariable.Values values) {
                scanner.scanStored(ElementArray.littleEndian(values.elements().get(block)), 0, 1);
            } else if (pairs != null
                    && layout.box(block).elementCount() > 0
                    && !scanner.addPair(ElementArray.littleEndian(pairs), block * 2 * spec.elementSize())
                    && !scan(block, scanner)) {
                return Optional.empty();
            }
        }
        return scanner.result();
    }

    /**
     * Computes a block's min/max from its data, for a stored pair into which ADIOS2 has let a NaN. Returns false if the
     * block cannot be read by itself.
     */
    private boolean scan(int block, MinMaxScanner scanner) {
        StoredVariable stored = layout.stored();
        if (stored.spec().unreadable() != null || stored.chunks().grid() != null) {
            return false;
        }
        int size = stored.spec().elementSize();
        long length = layout.box(block).elementCount() * size;
        StoredBytes bytes = chunks.open(stored, step, block);
        for (long done = 0; done < length; done += BufferPool.PIECE) {
            int piece = (int) Math.min(BufferPool.PIECE, length - done);
            ChunkFetcher.withPiece(bytes, done, piece, read -> scanner.scanStored(read, 0, piece / size));
        }
        chunks.checkUnchanged(stored);
        return true;
    }
}

package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.MinMax;
import org.jadios.core.engine.BlockFlags;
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
            StoredVariable stored = of.layout.stored();
            byte[] pairs = stored.blocks().minMax();
            DataType<?, ?> type = stored.spec().type();
            // Queries ask this of every block, so the commonest case takes no scanner.
            if (pairs != null && (of.flags(number) & BlockFlags.NO_NAN) != 0) {
                ByteBuffer bytes = ElementArray.littleEndian(pairs);
                int at = 2 * type.size() * number;
                if (type == DataType.FLOAT64 && bytes.getDouble(at) <= bytes.getDouble(at + Double.BYTES)) {
                    return Optional.of(new MinMax(bytes.getDouble(at), bytes.getDouble(at + Double.BYTES)));
                } else if (type == DataType.FLOAT32 && bytes.getFloat(at) <= bytes.getFloat(at + Float.BYTES)) {
                    return Optional.of(new MinMax(bytes.getFloat(at), bytes.getFloat(at + Float.BYTES)));
                }
            }
            return of.minMax(number, number + 1);
        }

        @Override
        public boolean isMinMaxExact() {
            int flags = of.flags(number);
            // Before NaN was recorded, a block of nothing but NaN could look like one whose min/max were switched off.
            return flags == BlockFlags.EXACT ? minMax().isPresent() : (flags & BlockFlags.EXACT) != 0;
        }

        @Override
        public boolean mayHaveNaN() {
            Class<?> element = of.layout.stored().spec().type().valueClass();
            int sure = BlockFlags.EXACT | BlockFlags.NO_NAN;
            return (element == Double.class || element == Float.class || element == Complex.class)
                    && (of.flags(number) & sure) != sure;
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

    /** Returns a block's {@link BlockFlags}. The min/max of a value is its element, whoever wrote that. */
    private int flags(int block) {
        StoredVariable stored = layout.stored();
        if (stored.content() instanceof StoredVariable.Values) {
            int nan = minMax(block, block + 1).isEmpty() ? BlockFlags.HAS_NAN : BlockFlags.NO_NAN;
            return stored.spec().type().isReal() ? BlockFlags.EXACT | nan : 0;
        }
        byte[] flags = stored.blocks().flags();
        return flags == null ? 0 : flags[block];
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

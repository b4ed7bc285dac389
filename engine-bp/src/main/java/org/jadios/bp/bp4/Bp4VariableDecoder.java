package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MinMaxScanner;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one variable of one BP4 or BP3 step: each set of {@link Characteristics} in its index entries becomes a
 * block. The sets are ordered by rank, but do not say which rank wrote them.
 */
final class Bp4VariableDecoder {
    private final VariableSpec<?> spec;
    private final List<IndexEntry> entries;
    private final ProducerInfo origin;
    private final boolean columnMajor;
    private final @Nullable Bp4RunMark run;
    private final int blocks;

    private long[] shape = {};
    private int joined = -1;
    private boolean hasMinMax;

    Bp4VariableDecoder(
            VariableSpec<?> spec,
            List<IndexEntry> entries,
            ProducerInfo origin,
            boolean columnMajor,
            @Nullable Bp4RunMark run) {
        this.run = run;
        this.spec = spec;
        this.entries = entries;
        this.origin = origin;
        this.columnMajor = columnMajor;
        int count = 0;
        for (IndexEntry entry : entries) {
            for (MetadataCursor sets = entry.sets().copy(); sets.remaining() > 0; count++) {
                sets.u8();
                sets.skip(sets.u32());
            }
        }
        this.blocks = count;
    }

    StoredVariable decode() {
        return spec.kind().isValue() ? values() : array();
    }

    private void forEachSet(ObjIntConsumer<Characteristics> action) {
        int block = 0;
        for (IndexEntry entry : entries) {
            for (MetadataCursor sets = entry.sets().copy(); sets.remaining() > 0; ) {
                Characteristics set = new Characteristics(sets, entry, Characteristics.Of.VARIABLE, origin);
                if (set.unreadable != null) {
                    throw new UnsupportedException("Block " + block + " cannot be read: " + set.unreadable);
                }
                action.accept(set, block++);
            }
        }
    }

    /** Values come from the index alone: ADIOS2 records wrong positions for strings when ranks share a data file. */
    private StoredVariable values() {
        List<byte[]> elements = new ArrayList<>();
        forEachSet((set, block) -> {
            if (set.value == null) {
                throw damaged(block, "has no value");
            }
            elements.add(littleEndian(set.value.view(set.value.remaining())));
        });
        boolean local = spec.kind() == Kind.LOCAL_VALUE;
        return new StoredVariable(
                spec,
                local ? new long[] {blocks} : new long[0],
                -1,
                BlockTable.ofValues(local ? IntStream.range(0, blocks).toArray() : new int[blocks]),
                new StoredVariable.Values(elements));
    }

    private StoredVariable array() {
        IndexEntry first = entries.get(0);
        int ndim = new Characteristics(first.sets().copy(), first, Characteristics.Of.VARIABLE, origin).count.length;
        long stored =
                entries.stream().mapToLong(entry -> entry.sets().remaining()).sum();
        if (24L * ndim * blocks > stored) {
            throw damaged(0, "has more dimensions than the other blocks");
        }
        long[] starts = new long[ndim * blocks];
        long[] counts = new long[ndim * blocks];
        hasMinMax = spec.type().isReal();
        byte[] minMax = new byte[hasMinMax ? 2 * spec.elementSize() * blocks : 0];
        Bp4ChunkLocations locations = Bp4ChunkLocations.allocate(blocks, origin, columnMajor, run);
        shape = new long[spec.kind() == Kind.LOCAL_ARRAY ? 0 : ndim];
        forEachSet((set, block) -> {
            if (set.count.length != ndim) {
                throw damaged(block, "has " + set.count.length + " dimensions instead of " + ndim);
            }
            place(set, block, starts, counts);
            if (hasMinMax) {
                putMinMax(set, ElementArray.littleEndian(minMax).position(2 * spec.elementSize() * block));
            }
            locations.set(block, set);
        });
        if (spec.kind() == Kind.JOINED_ARRAY && joined < 0) {
            throw damaged(blocks - 1, "is not joined as the first is");
        }
        BlockTable table = new BlockTable(ndim, new int[blocks], starts, counts, hasMinMax ? minMax : null);
        return new StoredVariable(
                spec,
                shape,
                joined,
                table,
                new StoredVariable.Chunks(null, locations.isCompressed(), false, locations));
    }

    /**
     * Records a block's start and count in row-major order. The last block that states a shape sets the variable's
     * shape.
     */
    private void place(Characteristics set, int block, long[] starts, long[] counts) {
        int ndim = set.count.length;
        boolean setsShape = shape.length > 0 && KindInference.hasShape(set);
        if (setsShape) {
            joined = -1;
        }
        for (int d = 0; d < ndim; d++) {
            int own = columnMajor ? ndim - 1 - d : d;
            counts[block * ndim + d] = set.count[own];
            starts[block * ndim + d] = spec.kind() == Kind.GLOBAL_ARRAY ? set.start[own] : 0;
            if (setsShape && spec.kind() == Kind.JOINED_ARRAY && set.shape[own] == KindInference.JOINED && joined < 0) {
                joined = d;
                shape[d] = 0;
            } else if (setsShape) {
                shape[d] = set.shape[own];
            }
        }
    }

    private void putMinMax(Characteristics set, ByteBuffer pair) {
        if (set.isEmpty()) {
            new MinMaxScanner(spec.type()).store(pair, pair.position());
        } else if (set.min == null || set.max == null) {
            hasMinMax = false;
        } else {
            pair.put(littleEndian(set.min)).put(littleEndian(set.max));
        }
    }

    private byte[] littleEndian(ByteBuffer element) {
        if (origin.order() == ByteOrder.BIG_ENDIAN && spec.type() != DataType.STRING) {
            return ElementArray.encode(spec.type(), ElementArray.decode(spec.type(), element));
        }
        byte[] bytes = new byte[element.remaining()];
        element.get(bytes);
        return bytes;
    }

    private DamagedException damaged(int block, String fault) {
        return entries.get(0).sets().damaged("block " + block + " of '" + spec.name() + "' " + fault);
    }
}

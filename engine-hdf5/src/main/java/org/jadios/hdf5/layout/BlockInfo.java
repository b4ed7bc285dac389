package org.jadios.hdf5.layout;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.BlockFlags;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes a variable's block table, which records the blocks that the ranks put into an HDF5 dataset. The
 * table is an int64 matrix with a row per block, by rank and then by put. This record holds the table's attributes.
 *
 * <pre>
 * start[ndim]   count[ndim]   writer   offset   min[w]   max[w]
 * </pre>
 *
 * The offset is that of a local block's first element in the flat dataset. Min and max are stored elements, padded with zeros
 * to w words; w is 0 for values and for types without an order. A value has no dimensions.
 *
 * <p>The {@link BlockFlags} lie in the column that the kind does not use: the first start of a local block, and the offset of
 * any other. A step's digests take that column as 0 and -1, which it also is in a table without flags. So the flags protect
 * themselves: the word has them in each of its seven lower bytes, below 0x80, and any other word vouches for nothing.
 *
 * @param compressed whether the variable has an operation, which an empty dataset would not show
 * @param chars whether the dataset's bytes are chars
 */
public record BlockInfo(Kind kind, int joinedDimension, boolean compressed, boolean chars) {
    private static final String KIND = "kind";
    private static final String JOINED = "joined_dimension";
    private static final String COMPRESSED = "compressed";
    private static final String CHAR = "char";
    private static final long SEVEN_COPIES = 0x01010101010101L;

    /** Returns what the table of a variable says about it. */
    public static BlockInfo of(Declaration variable) {
        return new BlockInfo(
                variable.kind(), variable.joinedDimension(), variable.compressed(), variable.type() == DataType.CHAR);
    }

    /** Decodes a table's attributes. Returns null for the tables of old ADIOS2 releases, which have none. */
    public static @Nullable BlockInfo of(Map<String, Attribute> attributes) {
        Attribute word = attributes.get(KIND);
        if (word == null) {
            return null;
        }
        Kind kind = kindOf(word);
        Attribute joined = attributes.get(JOINED);
        int dimension = kind == Kind.JOINED_ARRAY && joined != null && joined.type() == DataType.INT32
                ? joined.array(DataType.INT32)[0]
                : -1;
        return new BlockInfo(kind, dimension, attributes.containsKey(COMPRESSED), attributes.containsKey(CHAR));
    }

    private static Kind kindOf(Attribute word) {
        for (Kind kind : Kind.values()) {
            if (word.type() == DataType.STRING
                    && word.length() == 1
                    && word.array(DataType.STRING)[0].equals(word(kind))) {
                return kind;
            }
        }
        throw new DamagedException("its block table has the unknown " + word);
    }

    /** Returns whether the dataset alone would not say all this. */
    public boolean isNeeded() {
        return kind != Kind.GLOBAL_VALUE || chars;
    }

    /** Returns the table's attributes. */
    public List<Attribute> toAttributes() {
        List<Attribute> attributes = new ArrayList<>(List.of(Attribute.of(KIND, DataType.STRING, word(kind))));
        if (kind == Kind.JOINED_ARRAY) {
            attributes.add(Attribute.of(JOINED, DataType.INT32, joinedDimension));
        }
        if (compressed) {
            attributes.add(Attribute.of(COMPRESSED, DataType.INT32, 1));
        }
        if (chars) {
            attributes.add(Attribute.of(CHAR, DataType.INT32, 1));
        }
        return attributes;
    }

    static String word(Kind kind) {
        return switch (kind) {
            case GLOBAL_VALUE -> "value";
            case LOCAL_VALUE -> "local value";
            case GLOBAL_ARRAY -> "global";
            case LOCAL_ARRAY -> "local";
            case JOINED_ARRAY -> "joined";
        };
    }

    /** Returns the number of columns. */
    public static int columns(VariableSpec<?> spec, int ndim) {
        return 2 * ndim + 2 + 2 * words(spec);
    }

    private static int words(VariableSpec<?> spec) {
        boolean ordered = !spec.kind().isValue() && spec.type().isReal();
        return ordered ? (spec.elementSize() + Long.BYTES - 1) / Long.BYTES : 0;
    }

    /** Returns a variable's table without its flags, row after row. */
    public static long[] rows(StoredVariable variable) {
        VariableSpec<?> spec = variable.spec();
        BlockTable blocks = variable.blocks();
        BlockLayout layout = BlockLayout.of(variable);
        int ndim = blocks.ndim();
        int size = spec.elementSize();
        int words = words(spec);
        ByteBuilder rows = new ByteBuilder();
        long offset = 0;
        for (int block = 0; block < blocks.size(); block++) {
            Box box = layout.box(block);
            rows.putLongs(box.start(), ndim).putLongs(box.count(), ndim).putLong(blocks.writers()[block]);
            rows.putLong(spec.kind() == Kind.LOCAL_ARRAY ? offset : -1);
            offset += box.elementCount();
            for (int end = 0; end < 2 && words > 0; end++) {
                rows.put(ByteBuffer.wrap(Objects.requireNonNull(blocks.minMax()), (2 * block + end) * size, size));
                rows.pad(Long.BYTES);
            }
        }
        return ElementArray.decode(DataType.INT64, ElementArray.littleEndian(rows.toArray()));
    }

    /** Returns the table to store, given its {@link #rows}. */
    public static long[] withFlags(StoredVariable variable, long[] rows) {
        byte[] flags = variable.blocks().flags();
        VariableSpec<?> spec = variable.spec();
        if (flags == null || words(spec) == 0) {
            return rows;
        }
        int ndim = variable.blocks().ndim();
        int columns = columns(spec, ndim);
        long[] stored = rows.clone();
        for (int block = 0; block < flags.length; block++) {
            if (flags[block] != 0) {
                stored[block * columns + (spec.kind() == Kind.LOCAL_ARRAY ? 0 : 2 * ndim + 1)] = wordOf(flags[block]);
            }
        }
        return stored;
    }

    private static long wordOf(byte flags) {
        return Long.MIN_VALUE | ((flags & 0xff) * SEVEN_COPIES);
    }

    private static byte flagsOf(long word, long wordWithoutFlags, boolean compressed) {
        if (word == wordWithoutFlags) {
            return (byte) (compressed ? 0 : BlockFlags.EXACT);
        }
        return word == wordOf((byte) word) ? (byte) word : 0;
    }

    /** Decodes a table of the given number of columns. */
    public BlockTable blocks(VariableSpec<?> spec, long columns, ByteBuffer rows) {
        long twice = columns - columns(spec, 0);
        if (twice < 0 || twice % 2 != 0 || twice > (spec.kind().isValue() ? 0 : 2 * Box.MAX_DIMENSIONS)) {
            throw new DamagedException("its block table cannot have " + columns + " columns");
        }
        int ndim = (int) twice / 2;
        int count = rows.remaining() / Long.BYTES / (int) columns;
        int size = spec.elementSize();
        int words = words(spec);
        int[] writers = new int[count];
        long[] starts = new long[count * ndim];
        long[] counts = new long[count * ndim];
        byte[] minMax = words == 0 ? null : new byte[2 * count * size];
        byte[] flags = words == 0 ? null : new byte[count];
        for (int block = 0; block < count; block++) {
            for (int d = 0; d < 2 * ndim; d++) {
                (d < ndim ? starts : counts)[block * ndim + d % ndim] = rows.getLong();
            }
            long writer = rows.getLong();
            if (writer < (block == 0 ? 0 : writers[block - 1]) || writer > Integer.MAX_VALUE) {
                throw new DamagedException("block " + block + " of its table cannot be by rank " + writer);
            }
            writers[block] = (int) writer;
            long offset = rows.getLong(); // That of a local block follows from the counts.
            if (flags != null && spec.kind() == Kind.LOCAL_ARRAY && ndim > 0) {
                flags[block] = flagsOf(starts[block * ndim], 0, compressed);
                starts[block * ndim] = 0;
            } else if (flags != null) {
                flags[block] = flagsOf(offset, -1, compressed);
            }
            for (int end = 0; end < 2 && minMax != null; end++) {
                rows.get(rows.position(), minMax, (2 * block + end) * size, size);
                rows.position(rows.position() + words * Long.BYTES);
            }
        }
        return new BlockTable(ndim, writers, starts, counts, minMax, flags);
    }

    /** Returns the extents of the dataset that holds a variable. */
    public static long[] extents(BlockLayout layout) {
        return layout.stored().spec().kind() == Kind.LOCAL_ARRAY
                ? new long[] {offsets(layout)[layout.size()]}
                : layout.shape();
    }

    /** Returns the first element of each local block in the flat dataset, and then the number of all elements. */
    public static long[] offsets(BlockLayout layout) {
        long[] offsets = new long[layout.size() + 1];
        for (int block = 0; block < layout.size(); block++) {
            offsets[block + 1] = Math.addExact(offsets[block], layout.box(block).elementCount());
        }
        return offsets;
    }

    // The generated equals and hashCode of a record class are linked at first use, which would slow the first step.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BlockInfo that
                && kind == that.kind
                && joinedDimension == that.joinedDimension
                && compressed == that.compressed
                && chars == that.chars;
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, joinedDimension, compressed, chars);
    }
}

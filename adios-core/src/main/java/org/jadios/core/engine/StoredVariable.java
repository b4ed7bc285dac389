package org.jadios.core.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jadios.core.kernel.ChunkGrid;
import org.jspecify.annotations.Nullable;

/**
 * What an engine's metadata says about one variable in one step: its shape, its blocks and where their elements are. It
 * holds all that {@link DataSource#open} needs, and can be sent to another rank. {@link BlockLayout} checks it.
 *
 * @param shape for a global or joined array, its extents, of which a joined one is ignored. For a local value, which has
 *     one element on each rank, the number of ranks. For other kinds, empty.
 * @param joinedDimension the dimension along which a joined array's blocks follow each other, otherwise -1
 */
@SuppressWarnings("ArrayRecordComponent")
public record StoredVariable(
        VariableSpec<?> spec, long[] shape, int joinedDimension, BlockTable blocks, Content content) {
    /** The elements of a value, or the way to those of an array. */
    public sealed interface Content {}

    /**
     * The elements of a value, which are part of the metadata. A global value is the first element. Element i of a local
     * value is that of rank {@code writers[i]}.
     *
     * @param elements for each block, one little-endian element or a string's UTF-8 bytes
     */
    public record Values(List<byte[]> elements) implements Content {}

    /**
     * The elements of an array, which are stored in chunks of densely packed row-major elements.
     *
     * @param grid null if each block is a chunk of its own, with the block's number. Otherwise the writer assembled the
     *     blocks into one array, which is stored in the chunks of this grid.
     * @param compressed whether the variable has an operator
     * @param checked whether reads are verified against checksums
     */
    public record Chunks(@Nullable ChunkGrid grid, boolean compressed, boolean checked, ChunkLocations locations)
            implements Content {}

    /**
     * Joins parts of one variable, such as those of several ranks or steps, into one that has all their blocks in order and
     * the largest extent along each dimension. Arrays must have a chunk for each block.
     */
    public static StoredVariable join(List<StoredVariable> parts) {
        StoredVariable first = parts.get(0);
        long[] shape = first.shape.clone();
        List<BlockTable> tables = new ArrayList<>();
        List<byte[]> elements = new ArrayList<>();
        List<ChunkLocations> locations = new ArrayList<>();
        for (StoredVariable part : parts) {
            Arrays.setAll(shape, d -> Math.max(shape[d], part.shape[d]));
            tables.add(part.blocks);
            if (part.content instanceof Values values) {
                elements.addAll(values.elements);
            } else {
                locations.add(part.chunks().locations);
            }
        }
        Content content = first.content instanceof Chunks chunks
                ? new Chunks(null, chunks.compressed, chunks.checked, chunks.locations.join(locations))
                : new Values(elements);
        return new StoredVariable(first.spec, shape, first.joinedDimension, BlockTable.join(tables), content);
    }

    /** Returns the content of a variable that is an array. */
    public Chunks chunks() {
        return (Chunks) content;
    }
}

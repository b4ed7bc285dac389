package org.jadios.core.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One variable in one step, as it is stored. The core checks it and works out joined offsets. It can be sent to another
 * rank, so it holds all that {@link DataSource#open} needs, and no reference to the engine.
 *
 * @param shape the extents of a global array, or of a joined one with any number along the joined dimension; for a
 *     local value the length of the array that it forms; otherwise empty
 * @param joinedDimension that of a joined array, otherwise -1
 */
@SuppressWarnings("ArrayRecordComponent")
public record StoredVariable(
        VariableSpec<?> spec, long[] shape, int joinedDimension, BlockTable blocks, Content content) {
    /** Where the elements are. */
    public sealed interface Content {}

    /**
     * The elements of a value. Of a global value the first counts; element i of a local value has index {@code
     * writers[i]}.
     *
     * @param elements for each block, one little-endian element or a string's UTF-8 bytes
     */
    public record Values(List<byte[]> elements) implements Content {}

    /**
     * The elements of an array, stored in <em>units</em> of densely packed row-major elements.
     *
     * @param tile null if each block is a unit of its own. Otherwise the blocks of a global or joined array were
     *     assembled, and the units are the cells of a regular grid of these extents, numbered row-major. A cell that
     *     passes the edge of the shape still has the full extents.
     * @param compressed whether the variable has an operator
     * @param checked whether reads are verified against checksums
     * @param addresses the engine's own numbers: equally many for each block, unless there are tiles
     * @param detail the engine's own bytes
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Units(long @Nullable [] tile, boolean compressed, boolean checked, long[] addresses, byte[] detail)
            implements Content {}
}

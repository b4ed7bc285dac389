package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Selection;
import org.jadios.UsageException;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.BoxIndex;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.core.kernel.VisibleParts;

/** Deals with the parts of a selection that no block covers: sets them to the fill value, or refuses them. */
final class HoleFiller implements BoxWalk.Run {
    private final ElementArray target;
    private final Object element;

    /** Fails if the selection's fill value does not fit the variable. */
    HoleFiller(VariableSpec<?> spec, Selection selection, ElementArray target) {
        this.target = target;
        Object fill = fillOf(spec, selection);
        element = fill instanceof byte[] bytes ? ElementArray.littleEndian(bytes) : fill;
    }

    /** Returns the element that fills holes: a string, or little-endian bytes. */
    private static Object fillOf(VariableSpec<?> spec, Selection selection) {
        Object value = Selection.Internal.fillValue(selection).orElse(null);
        if (value == null) {
            return spec.type() == DataType.STRING ? "" : new byte[spec.elementSize()];
        }
        if (spec.type() == DataType.STRUCT || !spec.type().valueClass().isInstance(value)) {
            throw new UsageException("the fill value %s is a %s, which does not fit type %s: give a %s"
                    .formatted(
                            value,
                            value.getClass().getSimpleName(),
                            spec.type(),
                            spec.type().valueClass().getSimpleName()));
        }
        return spec.type() == DataType.STRING ? value : encode(spec.type(), value);
    }

    private static <V> byte[] encode(DataType<?, V> type, Object value) {
        return ElementArray.encode(type, type.arrayOf(type.valueClass().cast(value)));
    }

    /** Returns the failure for a selection that must have no hole, and has one. */
    static UsageException refusal(ResolvedSelection resolved) {
        VisibleParts parts = VisibleParts.of(
                resolved.blocks(), resolved.starts(), resolved.layout().counts(), resolved.box());
        BoxIndex index = new BoxIndex(parts.size(), resolved.box().ndim(), parts.starts(), parts.counts());
        return new UsageException(
                "the selection has a hole: no block covers " + index.findUncovered(resolved.box(), Long.MAX_VALUE));
    }

    /** Fills all of a box, before the blocks are copied over it. */
    void fill(Box box, MemoryPlacement placement) {
        long[] extents = box.count();
        BoxWalk walk = new BoxWalk(extents, 0, BoxWalk.strides(extents), placement.base(), placement.strides());
        walk.forEach(0, walk.total(), this);
    }

    @Override
    public void accept(long unused, long at, int length) {
        if (target.memory() instanceof String[] strings) {
            Arrays.fill(strings, (int) at, (int) at + length, (String) element);
        } else {
            target.fill((int) at, length, (ByteBuffer) element);
        }
    }
}

package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Selection;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.MemoryBudget;

/** The {@link EncodedElements} of a stored array, read like any other: as structs, or as the rows of {@link StringsAsChars}. */
final class StoredElements implements EncodedElements {
    private final CoreReader reader;
    private final Variable<byte[]> variable;
    private final long step;
    private final StoredType type;

    /** 1 if the stored array has a last dimension for the bytes of a string, and otherwise 0. */
    private final int hidden;

    StoredElements(CoreReader reader, VariableSpec<?> found, long step) {
        this.reader = reader;
        this.step = step;
        hidden = found.storedType() == null ? 1 : 0;
        variable = VariableSpec.of(found.name(), hidden == 1 ? DataType.CHAR : DataType.STRUCT, found.kind());
        StoredVariable stored = reader.stored(variable, step);
        StoredType described = stored.spec().storedType();
        type = described != null ? described : StoredType.string(StoredType.Form.ZERO_PADDED_TEXT, rowLength(stored));
    }

    private int rowLength(StoredVariable stored) {
        int ndim = stored.blocks().ndim();
        if (hidden == 0 || ndim < 2 || stored.joinedDimension() == ndim - 1) {
            throw new UnsupportedException(
                    "'" + variable.name() + "' does not have the form of an array of strings at this step");
        }
        // Only a local array lacks a shape, and its blocks all have rows of one length.
        long length = stored.shape().length > 0 ? stored.shape()[ndim - 1] : 1;
        for (int at = ndim - 1; at < stored.blocks().counts().length; at += ndim) {
            length = Math.max(length, stored.blocks().counts()[at]);
        }
        MemoryBudget.ONE_ALLOCATION.admit(length, "One string");
        return (int) Math.max(1, Math.min(length, Integer.MAX_VALUE));
    }

    @Override
    public StoredType type() {
        return type;
    }

    @Override
    public ElementHeap heap() {
        return type.refersToFile() ? reader.heapOf(reader.stored(variable, step)) : ElementHeap.NONE;
    }

    private long[] shown(long[] extents) {
        return Arrays.copyOf(extents, extents.length - hidden);
    }

    private Box shown(Box box) {
        return Box.of(shown(box.start()), shown(box.count()));
    }

    @Override
    public long[] shape() {
        return shown(reader.shape(variable, step));
    }

    @Override
    public int joinedDimension() {
        return reader.stored(variable, step).joinedDimension();
    }

    @Override
    public List<Box> blocks() {
        return reader.blocks(variable, step).stream()
                .map(block -> shown(block.box()))
                .toList();
    }

    @Override
    public int[] writers() {
        return reader.blocks(variable, step).stream().mapToInt(Block::writer).toArray();
    }

    @Override
    public Box resolve(Selection selection) {
        return shown(reader.resolve(variable, selection.atStep(step)));
    }

    @Override
    public ByteBuffer read(int block, Box box, boolean failOnHoles) {
        Box stored = hidden == 0 ? box : DecodedArray.extended(box, new long[] {type.size()});
        Selection selection = Selection.box(stored).atStep(step);
        if (block != WHOLE) {
            long[] origin = reader.resolve(variable, Selection.block(block).atStep(step))
                    .start();
            Arrays.setAll(origin, d -> -origin[d]);
            selection =
                    Selection.block(block, DecodedArray.moved(stored, origin)).atStep(step);
        }
        return ByteBuffer.wrap(reader.get(variable, failOnHoles ? selection.failOnHoles() : selection));
    }
}

package org.jadios.core.write;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.PutVariable;
import org.jspecify.annotations.Nullable;

/**
 * The shape, blocks or value that one rank has put for one variable in the current step. It checks each put against the
 * variable's kind, and is reused from step to step.
 */
final class PendingVariable implements PutVariable {
    private static final long[] NONE = {};

    private final int id;
    private final @Nullable Encoder compression;
    private final long @Nullable [] definedShape;
    private Declaration declaration;
    private @Nullable PendingStrings strings;
    private long @Nullable [] shape;
    private int blockCount;
    private long[] starts = NONE;
    private long[] counts = NONE;

    private byte[] value = {};

    /** The box of the last put that named none, which the next is likely to have too. */
    private @Nullable Box implied;

    private boolean agreed;
    private boolean shapeSet;

    /** Starts a value. */
    PendingVariable(int id, Declaration declaration) {
        this.id = id;
        this.declaration = declaration;
        this.compression = null;
        this.definedShape = NONE;
        this.shape = NONE;
    }

    /** Starts an array. */
    PendingVariable(int id, String name, DataType<?, ?> type, Shape defined, @Nullable Encoder compression) {
        this.id = id;
        this.compression = compression;
        this.definedShape =
                defined.kind() == Kind.LOCAL_ARRAY ? NONE : defined.extents().orElse(null);
        this.shape = definedShape;
        this.declaration = new Declaration(
                name, type, defined.kind(), 0, defined.joinedDimension().orElse(-1), compression != null);
    }

    /** Returns what holds the blocks of an array of strings, or null for any other variable. */
    @Nullable
    PendingStrings strings() {
        if (strings == null
                && declaration.type() == DataType.STRING
                && !declaration.kind().isValue()) {
            strings = new PendingStrings(this);
        }
        return strings;
    }

    void reset() {
        if (strings != null) {
            strings.clear();
        }
        shapeSet = false;
        blockCount = 0;
        if (shape != definedShape) {
            shape = definedShape;
            implied = null;
        }
    }

    void setValue(byte[] element) {
        value = element;
        blockCount = 1;
    }

    void setShape(long[] extents) {
        if (declaration.kind() != Kind.GLOBAL_ARRAY) {
            throw new UsageException("it is a %s, and only a global array has a shape to set: use Shape.globalPerStep()"
                    .formatted(declaration.kind()));
        }
        if (extents.length == 0 || (definedShape != null && extents.length != definedShape.length)) {
            throw new UsageException("the shape %s has %s dimensions, but needs %s"
                    .formatted(
                            Arrays.toString(extents),
                            extents.length,
                            definedShape == null ? "at least 1" : definedShape.length));
        }
        if (blockCount > 0 && !Arrays.equals(shape, extents)) {
            throw new UsageException("it was already put in this step, with shape " + Arrays.toString(shape));
        }
        shape = Box.ofCount(extents).count();
        shapeSet = true;
        setDimensions(extents.length);
        implied = null;
    }

    /** Returns the box of a put that names none, from its number of elements and the extents of a memory region. */
    Box boxOf(long elements, @Nullable Box region) {
        if (region != null && declaration.kind() == Kind.LOCAL_ARRAY) {
            return Box.ofCount(region.count());
        }
        if (implied == null || implied.elementCount() != elements) {
            implied = boxOf(elements);
        }
        return implied;
    }

    private Box boxOf(long elements) {
        long[] extents = shape().clone();
        if (declaration.kind() == Kind.LOCAL_ARRAY) {
            return Box.ofCount(elements);
        }
        if (declaration.kind() == Kind.GLOBAL_ARRAY) {
            Box whole = Box.ofCount(extents);
            if (whole.elementCount() != elements) {
                throw new UsageException(("without a box a put covers the whole global array of shape %s, which has %s"
                                + " elements, but the memory has %s. Give a Box; or use a joined or local array, whose"
                                + " count follows from the length")
                        .formatted(Arrays.toString(extents), whole.elementCount(), elements));
            }
            return whole;
        }
        extents[declaration.joinedDimension()] = 1;
        long row = Box.ofCount(extents).elementCount();
        if (row == 0 ? elements != 0 : elements % row != 0) {
            throw new UsageException("%s elements are not a whole number of rows of %s".formatted(elements, row));
        }
        extents[declaration.joinedDimension()] = row == 0 ? 0 : elements / row;
        return Box.ofCount(extents);
    }

    /** Returns whether some data is an array of this variable's type, with an entry for each element of a box. */
    boolean isArrayOf(@Nullable Object data, Box box) {
        DataType<?, ?> type = declaration.type();
        // Until the JIT has optimised this, Array.getLength is a native call, which the commonest type avoids.
        return data != null
                && data.getClass() == type.arrayClass()
                && !type.isComplex()
                && (data instanceof double[] doubles ? doubles.length : Array.getLength(data)) == box.elementCount();
    }

    /** Checks and records a block, and returns its number on this rank. */
    int add(Box box) {
        if (declaration.kind() != Kind.GLOBAL_ARRAY || box.elementCount() > Integer.MAX_VALUE || !box.fitsIn(shape())) {
            check(box);
        }
        int ndim = box.ndim();
        setDimensions(ndim);
        int block = blockCount++;
        if (counts.length < (long) blockCount * ndim) {
            counts = Arrays.copyOf(counts, Math.multiplyExact(Math.max(1, Math.multiplyExact(2, block)), ndim));
            starts = Arrays.copyOf(starts, counts.length);
        }
        for (int d = 0; d < ndim; d++) {
            starts[block * ndim + d] = box.start(d);
            counts[block * ndim + d] = box.count(d);
        }
        return block;
    }

    private void setDimensions(int ndim) {
        if (declaration.ndim() != ndim) {
            Declaration d = declaration;
            declaration = new Declaration(d.name(), d.type(), d.kind(), ndim, d.joinedDimension(), d.compressed());
            agreed = false;
        }
    }

    /** Returns whether this rank has set the shape in this step, and put no block. */
    boolean hasShapeOnly() {
        return shapeSet && blockCount == 0;
    }

    private void check(Box box) {
        long[] extents = shape();
        if (box.elementCount()
                > Long.MAX_VALUE / 2 / Math.max(1, declaration.type().size())) {
            throw new UsageException("the size of " + box + " does not fit in 64 bits");
        }
        if (declaration.kind() == Kind.GLOBAL_ARRAY) {
            if (!box.fitsIn(extents)) {
                throw new UsageException(box
                        + (box.ndim() == extents.length ? " exceeds shape " : " has other dimensions than shape ")
                        + Arrays.toString(extents));
            }
            return;
        }
        boolean joined = declaration.kind() == Kind.JOINED_ARRAY;
        int ndim = joined ? extents.length : blockCount > 0 ? declaration.ndim() : Math.max(1, box.ndim());
        if (box.ndim() != ndim) {
            throw new UsageException("%s has %s dimensions, but the blocks of this %s have %s"
                    .formatted(box, box.ndim(), declaration.kind(), ndim));
        }
        for (int d = 0; d < ndim; d++) {
            if (box.start(d) != 0) {
                throw new UsageException(("a block of a %s has no start, but %s was given. Use Box.ofCount, or a global"
                                + " array to place blocks yourself")
                        .formatted(declaration.kind(), box));
            }
            if (joined && d != declaration.joinedDimension() && box.count(d) != extents[d]) {
                throw new UsageException(
                        "%s must have extent %s along dimension %s, like every block of this joined array"
                                .formatted(box, extents[d], d));
            }
        }
    }

    /** Returns whether an earlier step was agreed with this very declaration. */
    boolean isAgreed() {
        return agreed;
    }

    /** Returns whether this is an array of numbers that has blocks, and that was agreed as it is now declared. */
    boolean isRoutine() {
        return agreed && blockCount > 0 && strings == null && declaration.ndim() > 0;
    }

    void markAgreed() {
        agreed = true;
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public @Nullable Encoder compression() {
        return compression;
    }

    @Override
    public long[] shape() {
        if (shape == null) {
            throw new UsageException("it has no shape in this step: call setShape before the first put");
        }
        return shape;
    }

    @Override
    public int blockCount() {
        return blockCount;
    }

    @Override
    public long[] starts() {
        return starts;
    }

    @Override
    public long[] counts() {
        return counts;
    }

    @Override
    public byte[] value() {
        return value;
    }
}

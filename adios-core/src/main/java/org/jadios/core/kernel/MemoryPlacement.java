package org.jadios.core.kernel;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.Box;
import org.jadios.Memory;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jspecify.annotations.Nullable;

/**
 * Where the elements of a put's or get's box lie in the user's memory, which may be larger than the box.
 *
 * @param base the index of the box's first element
 * @param strides the distance between neighbours along each of the box's dimensions
 */
@SuppressWarnings("ArrayRecordComponent")
public record MemoryPlacement(ElementArray elements, long base, long[] strides) {
    /** Returns the elements of a memory. */
    public static ElementArray elementsOf(Variable<?> variable, Memory<?> memory) {
        ByteBuffer bytes = Memory.Internal.buffer(memory).orElse(null);
        return bytes == null
                ? elementsOfArray(variable, Memory.Internal.array(memory).orElseThrow())
                : whole(variable, ElementArray.ofBytes(variable.type(), variable.elementSize(), bytes));
    }

    /** Returns the elements of an array, after checking that its class fits the variable's type. */
    public static ElementArray elementsOfArray(Variable<?> variable, @Nullable Object array) {
        if (array == null || !variable.type().arrayClass().isInstance(array)) {
            throw new UsageException("its type %s needs a %s, not %s"
                    .formatted(
                            variable.type(),
                            variable.type().arrayClass().getSimpleName(),
                            array == null ? "null" : "a " + array.getClass().getSimpleName()));
        }
        return whole(variable, ElementArray.ofArray(variable.type(), variable.elementSize(), array));
    }

    private static ElementArray whole(Variable<?> variable, ElementArray elements) {
        if (!elements.isWhole()) {
            throw new UsageException("a length of %s is not a whole number of %s elements"
                    .formatted(elements.entries(), variable.type()));
        }
        return elements;
    }

    /** Fails unless a whole array or buffer has exactly the elements of a box. */
    public static void checkLength(ElementArray elements, Box box) {
        if (elements.length() != box.elementCount()) {
            throw new UsageException("count %s has %s elements, but the memory has %s%s"
                    .formatted(
                            Arrays.toString(box.count()),
                            box.elementCount(),
                            elements.length(),
                            elements.length() > box.elementCount()
                                    ? " (Memory.region leaves out ghost cells, and Memory.first a spare end)"
                                    : ""));
        }
    }

    /** Places a box of the given extents in a memory, which must hold exactly that. */
    public static MemoryPlacement of(ElementArray elements, Memory<?> memory, Box box) {
        Box part = Memory.Internal.part(memory).orElse(null);
        long[] extents = box.count();
        if (part == null) {
            checkLength(elements, box);
            return new MemoryPlacement(elements, 0, BoxWalk.strides(extents));
        }
        long[] shape = Memory.Internal.shape(memory).orElse(null);
        long needed = shape == null ? part.end(0) : Box.ofCount(shape).elementCount();
        if (needed > elements.length()) {
            throw new UsageException(
                    "the memory is said to have %s elements, but has %s".formatted(needed, elements.length()));
        }
        if (part.elementCount() != box.elementCount()) {
            throw mismatch(part, extents);
        }
        if (shape == null || box.elementCount() == 0) {
            return new MemoryPlacement(elements, shape == null ? part.start(0) : 0, BoxWalk.strides(extents));
        }
        return inRegion(elements, BoxWalk.strides(shape), part, extents);
    }

    /**
     * Places a box in a region of a larger array. Extents of 1 are skipped, so a plane of a 3-D array fits a 2-D
     * region.
     */
    private static MemoryPlacement inRegion(ElementArray elements, long[] memoryStrides, Box region, long[] extents) {
        long[] strides = new long[extents.length];
        long base = 0;
        int d = 0;
        for (int m = 0; m < region.ndim(); m++) {
            base += region.start(m) * memoryStrides[m];
            if (region.count(m) > 1) {
                while (extents[d] == 1) {
                    d++;
                }
                if (extents[d] != region.count(m)) {
                    throw mismatch(region, extents);
                }
                strides[d++] = memoryStrides[m];
            }
        }
        return new MemoryPlacement(elements, base, strides);
    }

    private static UsageException mismatch(Box part, long[] extents) {
        return new UsageException("count %s does not match the memory's part of count %s"
                .formatted(Arrays.toString(extents), Arrays.toString(part.count())));
    }

    /** Returns the placement of one index of the first dimension, such as one of several steps. */
    public MemoryPlacement slice(long index) {
        return new MemoryPlacement(elements, base + index * strides[0], Arrays.copyOfRange(strides, 1, strides.length));
    }

    /** Returns the memory index at which {@code inner} begins, given that this is the placement of {@code outer}. */
    public long indexOf(Box inner, Box outer) {
        long index = base;
        for (int d = 0; d < strides.length; d++) {
            index += (inner.start(d) - outer.start(d)) * strides[d];
        }
        return index;
    }
}

package org.jadios.hdf5.parse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jspecify.annotations.Nullable;

/**
 * A set of an array's elements, as a hyperslab selection of HDF5 describes it. Each level of the tree lists the selected indices
 * of one dimension, and for each what is selected in the later dimensions. An element's ordinal is its number within the set, in
 * row-major order. A virtual dataset maps elements of the same ordinal to each other. Immutable.
 */
public final class SpanTree {
    private final Span[] spans;
    private final long elements;

    /**
     * Evenly spaced blocks of indices, of which the last may be short.
     *
     * @param indices how many there are in all
     * @param before the number of elements in the earlier spans
     * @param inner null in the last dimension
     */
    private record Span(
            long start,
            long stride,
            long block,
            long indices,
            long before,
            @Nullable SpanTree inner) {
        long index(long nth) {
            return Math.addExact(start, Math.addExact(Math.multiplyExact(nth / block, stride), nth % block));
        }

        long countBelow(long index) {
            return Math.min(indices, SpanTree.countBelow(start, stride, block, index));
        }

        long perIndex() {
            return inner == null ? 1 : inner.elements;
        }
    }

    /** Receives selected elements that follow each other in the last dimension. */
    public interface RunVisitor {
        /** Takes the index and the ordinal of the first. The array is reused. */
        void accept(long[] index, long ordinal, long length);
    }

    private SpanTree(Span... spans) {
        this.spans = spans;
        Span last = spans[spans.length - 1];
        elements = Math.addExact(last.before, Math.multiplyExact(last.indices, last.perIndex()));
    }

    /** Returns how many indices below the given one lie in endless, evenly spaced blocks. */
    static long countBelow(long start, long stride, long block, long index) {
        long offset = Math.max(0, index - start);
        return offset / stride * block + Math.min(block, offset % stride);
    }

    /** Returns the set that has, in each dimension, so many indices from evenly spaced blocks. There is at least one. */
    static SpanTree regular(long[] start, long[] stride, long[] block, long[] indices) {
        return regular(start, stride, block, indices, 0);
    }

    private static SpanTree regular(long[] start, long[] stride, long[] block, long[] indices, int d) {
        SpanTree inner = d + 1 < start.length ? regular(start, stride, block, indices, d + 1) : null;
        return new SpanTree(
                stride[d] == block[d] || indices[d] <= block[d]
                        ? new Span(start[d], indices[d], indices[d], indices[d], 0, inner)
                        : new Span(start[d], stride[d], block[d], indices[d], 0, inner));
    }

    /** Returns the union of boxes in the order in which HDF5 lists them. Each has its first index and then its last. */
    static SpanTree ofBoxes(long[] corners, int ndim) {
        return ofBoxes(corners, ndim, 0, corners.length, 0);
    }

    private static SpanTree ofBoxes(long[] corners, int ndim, int from, int to, int d) {
        List<Span> spans = new ArrayList<>();
        long before = 0;
        long free = 0;
        for (int at = from, next; at < to; at = next) {
            long first = corners[at + d];
            long last = corners[at + ndim + d];
            if (first < free || last < first) {
                throw new DamagedException("the boxes of a selection overlap, or are out of order");
            }
            next = at + 2 * ndim;
            while (d + 1 < ndim && next < to && corners[next + d] == first && corners[next + ndim + d] == last) {
                next += 2 * ndim;
            }
            free = Math.addExact(last, 1);
            long length = free - first;
            Span span = new Span(
                    first,
                    length,
                    length,
                    length,
                    before,
                    d + 1 < ndim ? ofBoxes(corners, ndim, at, next, d + 1) : null);
            before = Math.addExact(before, Math.multiplyExact(length, span.perIndex()));
            spans.add(span);
        }
        return new SpanTree(spans.toArray(new Span[0]));
    }

    /** Returns the number of elements. */
    public long elementCount() {
        return elements;
    }

    /** Returns the number of dimensions. */
    public int ndim() {
        SpanTree inner = spans[0].inner;
        return inner == null ? 1 : 1 + inner.ndim();
    }

    /** Returns the smallest box that holds all elements. */
    public Box bounds() {
        long[] start = new long[ndim()];
        long[] count = new long[start.length];
        Arrays.fill(start, Long.MAX_VALUE);
        widen(start, count, 0);
        for (int d = 0; d < start.length; d++) {
            count[d] -= start[d];
        }
        return Box.of(start, count);
    }

    private void widen(long[] start, long[] end, int d) {
        for (Span span : spans) {
            start[d] = Math.min(start[d], span.start);
            end[d] = Math.max(end[d], Math.addExact(span.index(span.indices - 1), 1));
            if (span.inner != null) {
                span.inner.widen(start, end, d + 1);
            }
        }
    }

    /** Finds the index of an element, and returns how many elements from it on follow each other in the last dimension. */
    public long locate(long ordinal, long[] index) {
        SpanTree level = this;
        long rest = ordinal;
        for (int d = 0; ; d++) {
            int low = 0;
            for (int high = level.spans.length - 1; low < high; ) {
                int middle = (low + high + 1) >>> 1;
                if (level.spans[middle].before <= rest) {
                    low = middle;
                } else {
                    high = middle - 1;
                }
            }
            Span span = level.spans[low];
            rest -= span.before;
            long nth = rest / span.perIndex();
            index[d] = span.index(nth);
            if (span.inner == null) {
                return Math.min(span.block - nth % span.block, span.indices - nth);
            }
            rest %= span.perIndex();
            level = span.inner;
        }
    }

    /** Visits the elements that lie in a box, in row-major order. */
    public void forEachRun(Box box, RunVisitor visitor) {
        visit(box, new long[box.ndim()], 0, 0, visitor);
    }

    private void visit(Box box, long[] index, int d, long firstOrdinal, RunVisitor visitor) {
        int low = 0;
        for (int high = spans.length - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (spans[middle].start <= box.start(d)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        for (int i = low; i < spans.length && spans[i].start < box.end(d); i++) {
            Span span = spans[i];
            long end = span.countBelow(box.end(d));
            for (long nth = span.countBelow(box.start(d)), length; nth < end; nth += length) {
                index[d] = span.index(nth);
                long ordinal = firstOrdinal + span.before + nth * span.perIndex();
                if (span.inner != null) {
                    length = 1;
                    span.inner.visit(box, index, d + 1, ordinal, visitor);
                } else {
                    length = Math.min(span.block - nth % span.block, end - nth);
                    visitor.accept(index, ordinal, length);
                }
            }
        }
    }
}

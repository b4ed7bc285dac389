package org.jadios.core.kernel;

/**
 * Plans the copy of a box from one flat row-major memory to another, as runs of elements that are contiguous in both.
 *
 * <p>A caller can copy part of the box by giving a range of element numbers, which count from 0 in the box's row-major
 * order. All offsets count elements, not bytes. Immutable.
 */
public final class BoxWalk {
    private final long[] count;
    private final long[] sourceStride;
    private final long[] targetStride;
    private final int last;
    private final long sourceBase;
    private final long targetBase;
    private final long total;

    /** Receives one contiguous run: its offsets in the source and the target, and its length. */
    @FunctionalInterface
    public interface Run {
        void accept(long source, long target, int length);
    }

    /** Describes a box that is not empty by its extents, and by its first offset and strides on each side. */
    public BoxWalk(long[] extents, long sourceBase, long[] sourceStrides, long targetBase, long[] targetStrides) {
        this.sourceBase = sourceBase;
        this.targetBase = targetBase;
        // The levels are the dimensions, innermost first, and level 0 is the contiguous run. A dimension that continues
        // the level below it on both sides is merged into that level.
        count = new long[extents.length + 1];
        sourceStride = new long[count.length];
        targetStride = new long[count.length];
        count[0] = 1;
        sourceStride[0] = 1;
        targetStride[0] = 1;
        int level = 0;
        long elements = 1;
        for (int d = extents.length - 1; d >= 0; d--) {
            elements *= extents[d];
            if (extents[d] == 1
                    || (sourceStrides[d] == count[level] * sourceStride[level]
                            && targetStrides[d] == count[level] * targetStride[level])) {
                count[level] *= extents[d];
            } else {
                count[++level] = extents[d];
                sourceStride[level] = sourceStrides[d];
                targetStride[level] = targetStrides[d];
            }
        }
        last = level;
        total = elements;
    }

    /** Returns the strides of a dense row-major array. */
    public static long[] strides(long[] shape) {
        long[] strides = new long[shape.length];
        long stride = 1;
        for (int d = shape.length - 1; d >= 0; d--) {
            strides[d] = stride;
            stride *= shape[d];
        }
        return strides;
    }

    /** Returns the number of elements. */
    public long total() {
        return total;
    }

    /** Returns the source offset of an element. */
    public long sourceOf(long element) {
        return sourceBase + offset(element, sourceStride);
    }

    /** Returns the number of elements whose source offset is below the given one. */
    public long countBefore(long source) {
        long rest = source - sourceBase;
        long before = 0;
        long inner = total;
        for (int level = last; level >= 0 && rest > 0; level--) {
            inner /= count[level];
            long index = rest / sourceStride[level];
            if (index >= count[level]) {
                return before + count[level] * inner;
            }
            before += index * inner;
            rest -= index * sourceStride[level];
        }
        return before;
    }

    /**
     * Returns the size n of the largest groups that can be read as one range: within elements 0 to n - 1, n to 2n - 1
     * and so on, every gap in the source is shorter than the given one.
     */
    public long groupWithin(long gap) {
        long group = count[0];
        long span = count[0];
        for (int level = 1; level <= last && sourceStride[level] - span < gap; level++) {
            group *= count[level];
            span += (count[level] - 1) * sourceStride[level];
        }
        return group;
    }

    /** Visits the runs of elements {@code from} to {@code to - 1}, of which there must be fewer than 2^31. */
    public void forEach(long from, long to, Run run) {
        long width = count[0];
        long element = from;
        while (element < to) {
            long source = sourceOf(element);
            long target = targetBase + offset(element, targetStride);
            long inRun = element % width;
            if (last == 0 || inRun != 0 || to - element < width) {
                int length = (int) Math.min(width - inRun, to - element);
                run.accept(source, target, length);
                element += length;
                continue;
            }
            long runs = Math.min(count[1] - element / width % count[1], (to - element) / width);
            for (long i = 0; i < runs; i++) {
                run.accept(source + i * sourceStride[1], target + i * targetStride[1], (int) width);
            }
            element += runs * width;
        }
    }

    private long offset(long element, long[] stride) {
        long offset = 0;
        long rest = element;
        for (int level = 0; level < last; level++) {
            offset += rest % count[level] * stride[level];
            rest /= count[level];
        }
        return offset + rest * stride[last];
    }
}

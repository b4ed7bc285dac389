package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.Failures;
import org.jadios.core.kernel.BoxIndex;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.Hdf5Dataset;
import org.jadios.hdf5.parse.SpanTree;
import org.jadios.hdf5.parse.VirtualLayout;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads the elements of a virtual dataset from its sources. It opens only the sources that a read needs, and fails if one of
 * those is missing. An element that no mapping covers is the fill value. Thread-safe.
 */
final class VirtualArray {
    private static final int KEPT_SOURCES = 1024;

    /** The most bytes that are converted to another type at a time. */
    private static final int CONVERSION_BYTES = 64 * 1024;

    private final Hdf5Data data;
    private final StoredArray array;
    private final Hdf5Dataset dataset;
    private final VirtualLayout layout;
    private final BoxIndex partBounds;
    private final FillBytes fill;

    /** The array's extents, or a single 1 for a scalar. */
    private final long[] extents;

    private final Map<String, Source> sources = new LinkedHashMap<>(16, 0.75f, true);

    /** An open source. It has bytes unless it is itself virtual, and a heap if its elements refer to another file. */
    private record Source(
            StoredArray array,
            @Nullable StoredBytes bytes,
            @Nullable ElementConversion conversion,
            @Nullable ElementHeap otherHeap) {}

    VirtualArray(Hdf5Data data, StoredArray array, Hdf5Dataset dataset) {
        this.data = data;
        this.array = array;
        this.dataset = dataset;
        layout = VirtualLayout.of(dataset);
        fill = new FillBytes(dataset.fillValue(), array.order());
        extents = atLeastOneDimension(array.extents());
        if (!Box.ofCount(array.extents()).fitsIn(layout.extents())) {
            throw new AdiosException("the sources of " + array.path() + " have shrunk while it was being read");
        }
        List<VirtualLayout.Part> parts = layout.parts();
        int ndim = extents.length;
        long[] starts = new long[parts.size() * ndim];
        long[] counts = new long[starts.length];
        for (int i = 0; i < parts.size(); i++) {
            Box bounds = parts.get(i).target().bounds();
            System.arraycopy(bounds.start(), 0, starts, i * ndim, ndim);
            System.arraycopy(bounds.count(), 0, counts, i * ndim, ndim);
        }
        partBounds = new BoxIndex(parts.size(), ndim, starts, counts);
    }

    private static long[] atLeastOneDimension(long[] extents) {
        return extents.length == 0 ? new long[] {1} : extents;
    }

    /** Returns one chunk of the array's grid. */
    StoredBytes chunk(long number) {
        long[] shape = atLeastOneDimension(array.grid().chunkShape());
        long[] start = Arrays.copyOf(array.grid().box(number).start(), shape.length);
        return new StoredBytes() {
            @Override
            public void read(long offset, ByteBuffer into) {
                int size = array.size();
                int skipped = (int) (offset % size);
                if (skipped == 0 && into.remaining() % size == 0) {
                    VirtualArray.this.read(start, shape, offset / size, into, 0);
                    return;
                }
                ByteBuffer whole = ByteBuffer.allocate((skipped + into.remaining() + size - 1) / size * size);
                VirtualArray.this.read(start, shape, offset / size, whole, 0);
                into.put(whole.slice(skipped, into.remaining()));
            }

            @Override
            public ByteOrder order() {
                return array.order();
            }
        };
    }

    /** Fills a buffer with the elements of a box, which may pass the array's edge, from one of them on. */
    private void read(long[] start, long[] shape, long first, ByteBuffer into, int depth) {
        if (depth > VirtualLayout.MAX_NESTING) {
            throw VirtualLayout.tooDeep();
        }
        int size = array.size();
        long[] strides = BoxWalk.strides(shape);
        // A range of elements is a few boxes, each the largest that starts where the last one ended.
        for (long at = first; into.hasRemaining(); ) {
            long left = into.remaining() / size;
            int d = 0;
            while (at % strides[d] != 0 || strides[d] > left) {
                d++;
            }
            long[] boxStart = new long[shape.length];
            long[] count = shape.clone();
            for (int i = 0; i < shape.length; i++) {
                long index = at / strides[i] % shape[i];
                boxStart[i] = start[i] + index;
                count[i] = i < d ? 1 : i == d ? Math.min(shape[i] - index, left / strides[i]) : shape[i];
            }
            int elements = (int) (count[d] * strides[d]);
            new BoxRead(Box.of(boxStart, count), into.slice(into.position(), elements * size), depth).run();
            into.position(into.position() + elements * size);
            at += elements;
        }
    }

    private synchronized Source source(VirtualLayout.Part part) {
        Source source = sources.get(part.sourceName());
        if (source == null) {
            Hdf5Dataset found = layout.open(part);
            String unreadable = found.unreadable();
            if (unreadable != null) {
                throw new UnsupportedException(unreadable);
            }
            StoredArray stored =
                    StoredArray.of(part.sourceName(), found, found.locateOnDemand(), StoredArray.Checks.NONE);
            boolean virtual = stored.location() instanceof DataLayout.OnDemand later && later.isVirtual();
            boolean otherHeap = found.element().refersToFile()
                    && !found.file().path().equals(dataset.file().path());
            if (otherHeap && (virtual || array.extents().length == 0 || !VirtualHeap.serves(dataset.element()))) {
                throw otherHeapRefused();
            }
            source = new Source(
                    stored,
                    virtual ? null : data.rowMajor(stored, 0),
                    ElementConversion.between(found, dataset),
                    otherHeap ? found.file().heap() : null);
            sources.put(part.sourceName(), source);
            if (sources.size() > KEPT_SOURCES) {
                sources.remove(sources.keySet().iterator().next());
            }
        }
        return source;
    }

    private static UnsupportedException otherHeapRefused() {
        return new UnsupportedException("its elements refer to objects or heaps of another file");
    }

    /** Returns what finds the strings and other things that the elements refer to. */
    ElementHeap heap() {
        ElementHeap own = dataset.file().heap();
        return VirtualHeap.serves(dataset.element()) ? new VirtualHeap(own, this::heapOfPart) : own;
    }

    private ElementHeap heapOfPart(int number) {
        ElementHeap heap =
                number < layout.parts().size() ? source(layout.parts().get(number)).otherHeap : null;
        if (heap == null) {
            throw new DamagedException("a string of " + array.path() + " has an impossible index in its heap");
        }
        return heap;
    }

    /** One read of a box. The later parts come first, and each element is read only from the first part that has it. */
    private final class BoxRead {
        private final Box box;
        private final long[] strides;
        private final ByteBuffer into;
        private final int depth;
        private final BitSet done = new BitSet();

        BoxRead(Box box, ByteBuffer into, int depth) {
            this.box = box;
            this.into = into;
            this.depth = depth;
            strides = BoxWalk.strides(box.count());
        }

        void run() {
            Box inside = box.intersection(Box.ofCount(extents)).orElse(null);
            int[] found = inside == null ? new int[0] : partBounds.find(inside);
            for (int i = found.length - 1; inside != null && i >= 0; i--) {
                VirtualLayout.Part part = layout.parts().get(found[i]);
                try {
                    PartRead read = new PartRead(this, found[i]);
                    part.target().forEachRun(inside, read);
                    read.flush();
                } catch (AdiosException e) {
                    throw Failures.within("its source " + part.sourceName(), e);
                }
            }
            int elements = (int) box.elementCount();
            for (int from = done.nextClearBit(0), to; from < elements; from = done.nextClearBit(to)) {
                to = done.nextSetBit(from) < 0 ? elements : done.nextSetBit(from);
                fill.read(0, elements(from, to - from));
            }
        }

        ByteBuffer elements(int first, int count) {
            return into.slice(first * array.size(), count * array.size());
        }
    }

    /** Reads what one part has of a box. Runs that follow each other on both sides are read together. */
    private final class PartRead implements SpanTree.RunVisitor {
        private final BoxRead box;
        private final int number;
        private final VirtualLayout.Part part;
        private final int endOfDone;
        private @Nullable Source source;
        private @Nullable SpanTree sourceElements;
        private long[] sourceExtents = {};
        private long[] sourceIndex = {};
        private long pendingSource;
        private int pendingTarget;
        private int pendingCount;

        PartRead(BoxRead box, int number) {
            this.box = box;
            this.number = number;
            part = layout.parts().get(number);
            endOfDone = box.done.length();
        }

        @Override
        public void accept(long[] index, long ordinal, long length) {
            int first = 0;
            for (int d = 0; d < index.length; d++) {
                first += (int) ((index[d] - box.box.start(d)) * box.strides[d]);
            }
            int end = first + (int) length;
            for (int from = box.done.nextClearBit(first), to; from < end; from = box.done.nextClearBit(to)) {
                int taken = from < endOfDone ? box.done.nextSetBit(from) : -1;
                to = taken < 0 ? end : Math.min(end, taken);
                add(ordinal + from - first, from, to - from);
                box.done.set(from, to);
                if (to == end) {
                    return;
                }
            }
        }

        private void add(long ordinal, int target, int count) {
            if (sourceElements == null) {
                source = source(part);
                sourceElements = part.source(source.array.extents());
                sourceExtents = atLeastOneDimension(source.array.extents());
                sourceIndex = new long[sourceExtents.length];
            }
            for (int added = 0, length; added < count; added += length) {
                length = (int) Math.min(count - added, sourceElements.locate(ordinal + added, sourceIndex));
                long element = 0;
                for (int d = 0; d < sourceIndex.length; d++) {
                    if (sourceIndex[d] > sourceExtents[d] - (d == sourceIndex.length - 1 ? length : 1)) {
                        throw new NotFoundException("its extents " + Arrays.toString(sourceExtents)
                                + " are too small for the part that is mapped from it");
                    }
                    element = element * sourceExtents[d] + sourceIndex[d];
                }
                if (element != pendingSource + pendingCount || target + added != pendingTarget + pendingCount) {
                    flush();
                    pendingSource = element;
                    pendingTarget = target + added;
                }
                pendingCount += length;
            }
        }

        void flush() {
            if (source == null || pendingCount == 0) {
                return;
            }
            ByteBuffer target = box.elements(pendingTarget, pendingCount);
            ElementConversion conversion = source.conversion;
            if (conversion == null) {
                readSource(source, pendingSource, target);
            }
            if (source.otherHeap != null) {
                if (box.depth > 0) {
                    // The marks would be taken for parts of the outer virtual dataset.
                    throw otherHeapRefused();
                }
                VirtualHeap.mark(target, number);
            }
            int size = source.array.size();
            for (int at = 0; conversion != null && at < pendingCount; at += CONVERSION_BYTES / size) {
                ByteBuffer stored = ByteBuffer.allocate(Math.min(pendingCount - at, CONVERSION_BYTES / size) * size);
                readSource(source, pendingSource + at, stored);
                conversion.convert(stored.flip(), target);
            }
            pendingCount = 0;
        }

        private void readSource(Source from, long element, ByteBuffer into) {
            if (from.bytes != null) {
                from.bytes.read(element * from.array.size(), into);
            } else {
                data.virtual(from.array)
                        .read(new long[sourceExtents.length], sourceExtents, element, into, box.depth + 1);
            }
        }
    }
}

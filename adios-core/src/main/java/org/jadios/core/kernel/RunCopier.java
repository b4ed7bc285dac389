package org.jadios.core.kernel;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies runs of elements from one buffer of stored bytes into users' memories, and allocates nothing for a run. Blocks begin
 * at any byte of a file, so it keeps a typed view of the buffer for each misalignment. Used by one thread.
 */
public final class RunCopier implements BoxWalk.Run {
    /** Up to this many numbers, a loop is faster than a bulk copy. */
    private static final int SHORT_RUN = 4;

    private final ByteBuffer bytes;
    private final @Nullable Buffer[] views = new Buffer[Long.BYTES];
    private ElementArray target;
    private Object memory;
    private int elementSize;

    /** The numbers of the target's array that make one element, or 0 if elements are converted on the way. */
    private int numbers;

    private long sourceOrigin;
    private long targetOrigin;

    /** Prepares to copy from any index of a buffer, whatever its position and limit are then. */
    public RunCopier(ByteBuffer buffer, ElementArray target) {
        bytes = buffer.duplicate().clear();
        this.target = target;
        memory = target.memory();
        describeTarget();
    }

    private void describeTarget() {
        elementSize = target.elementSize();
        numbers = target.isConverted() ? 0 : target.entriesPerElement();
    }

    /** Sets the byte order of the stored elements, and the memory that receives them. */
    @SuppressWarnings("ReferenceEquality") // There are only two byte orders, and this runs for every block.
    public void aim(ByteOrder order, ElementArray next) {
        if (order != bytes.order() || next.memory().getClass() != memory.getClass()) {
            bytes.order(order);
            Arrays.fill(views, null);
        }
        if (next != target) {
            target = next;
            memory = next.memory();
            describeTarget();
        }
    }

    /** Sets what the offsets of {@link #accept} count from: a byte index of the buffer, which may be negative, and an element of the memory. */
    public void setOrigins(long source, long element) {
        sourceOrigin = source;
        targetOrigin = element;
    }

    @Override
    public void accept(long source, long element, int length) {
        int at = (int) (sourceOrigin + source * elementSize);
        int index = (int) (targetOrigin + element);
        int first = index * numbers;
        int count = length * numbers;
        if (count == 0) {
            target.copyIn(bytes, at, index, length);
        } else if (memory instanceof double[] array) {
            copyDoubles(at, array, first, count);
        } else if (memory instanceof float[] array) {
            copyFloats(at, array, first, count);
        } else if (memory instanceof long[] array) {
            ((LongBuffer) view(at & 7)).get(at >>> 3, array, first, count);
        } else if (memory instanceof int[] array) {
            ((IntBuffer) view(at & 3)).get(at >>> 2, array, first, count);
        } else {
            target.copyIn(bytes, at, index, length);
        }
    }

    private void copyDoubles(int at, double[] array, int first, int count) {
        if (count > SHORT_RUN) {
            ((DoubleBuffer) view(at & 7)).get(at >>> 3, array, first, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            array[first + i] = bytes.getDouble(at + 8 * i);
        }
    }

    private void copyFloats(int at, float[] array, int first, int count) {
        if (count > SHORT_RUN) {
            ((FloatBuffer) view(at & 3)).get(at >>> 2, array, first, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            array[first + i] = bytes.getFloat(at + 4 * i);
        }
    }

    private Buffer view(int skipped) {
        Buffer view = views[skipped];
        return view != null ? view : newView(skipped);
    }

    private Buffer newView(int skipped) {
        ByteBuffer rest = bytes.slice(skipped, bytes.limit() - skipped).order(bytes.order());
        Buffer view;
        if (memory instanceof double[]) {
            view = rest.asDoubleBuffer();
        } else if (memory instanceof float[]) {
            view = rest.asFloatBuffer();
        } else {
            view = memory instanceof long[] ? rest.asLongBuffer() : rest.asIntBuffer();
        }
        views[skipped] = view;
        return view;
    }
}

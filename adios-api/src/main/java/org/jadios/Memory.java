package org.jadios;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The source of a put or the destination of a get, when that is part of an array or a byte buffer rather than a whole
 * array. It refers to the caller's array or buffer and copies nothing. Counts and boxes are in the variable's elements:
 * a complex number is one, and a row of three is three.
 *
 * @param <A> the array that carries the variable's elements
 */
public final class Memory<A> {
    private final @Nullable A array;
    private final @Nullable ByteBuffer buffer;
    private final @Nullable Box whole;
    private final @Nullable Box region;

    private Memory(@Nullable A array, @Nullable ByteBuffer buffer, @Nullable Box whole, @Nullable Box region) {
        this.array = array;
        this.buffer = buffer;
        this.whole = whole;
        this.region = region;
    }

    /** Returns all of an array. It is not copied: the put or get says when it may be reused. */
    public static <A> Memory<A> of(A array) {
        return new Memory<>(array, null, null, null);
    }

    /**
     * Returns the bytes between a buffer's position and its limit, as stored elements <em>in the buffer's byte
     * order</em>. Nothing is rounded, so any type but strings passes exactly. The position does not move. The bytes are
     * not copied: the put or get says when they may be reused.
     */
    public static <A> Memory<A> ofBytes(ByteBuffer buffer) {
        return new Memory<>(null, buffer.slice().order(buffer.order()), null, null);
    }

    /** Returns the first {@code count} elements alone, for an array that has room to spare. */
    public Memory<A> first(long count) {
        return range(0, count);
    }

    /** Returns {@code count} consecutive elements from the given one, which take whatever shape the call gives them. */
    public Memory<A> range(long start, long count) {
        return narrowed(null, Box.of(start, count));
    }

    /**
     * Returns a box inside an array of the given shape, such as the interior of a field with ghost cells. A get leaves
     * everything outside the box as it was. The shape is copied.
     */
    public Memory<A> region(long[] shape, Box box) {
        if (!box.fitsIn(shape)) {
            throw new UsageException(
                    "The memory region " + box + " exceeds the memory's shape " + Arrays.toString(shape));
        }
        return narrowed(Box.ofCount(shape), box);
    }

    private Memory<A> narrowed(@Nullable Box shape, Box part) {
        if (region != null) {
            throw new UsageException("This memory is already a part, " + region + ": choose one part of the whole");
        }
        return new Memory<>(array, buffer, shape, part);
    }

    /** Internal: accessors for the core. Not covered by the compatibility promise. */
    public static final class Internal {
        private Internal() {}

        /** Returns the array, unless the memory is a buffer. */
        public static <A> Optional<A> array(Memory<A> of) {
            return Optional.ofNullable(of.array);
        }

        /** Returns a view of the bytes, unless the memory is an array. */
        public static Optional<ByteBuffer> buffer(Memory<?> of) {
            return of.buffer == null
                    ? Optional.empty()
                    : Optional.of(of.buffer.duplicate().order(of.buffer.order()));
        }

        /** Returns the shape that {@link Memory#region} was given. */
        public static Optional<long[]> shape(Memory<?> of) {
            return of.whole == null ? Optional.empty() : Optional.of(of.whole.count());
        }

        /** Returns the box of a region, or the 1-D box of a range. */
        public static Optional<Box> part(Memory<?> of) {
            return Optional.ofNullable(of.region);
        }
    }
}

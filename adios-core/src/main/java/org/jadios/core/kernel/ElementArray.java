package org.jadios.core.kernel;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DataType;

/** Wraps a user's Java array or byte buffer of any element type, and copies elements between it and stored bytes. */
public final class ElementArray {
    /** Up to this many scalars, a loop is faster than making a typed view for a bulk copy. */
    private static final int SHORT_RUN = 16;

    private final DataType<?, ?> type;
    private final int size;
    private final Object memory;
    private final int entriesPerElement;

    private ElementArray(DataType<?, ?> type, int size, Object memory, int entriesPerElement) {
        this.type = type;
        this.size = size;
        this.memory = memory;
        this.entriesPerElement = entriesPerElement;
    }

    /** Wraps an array of the type's array class. */
    public static ElementArray ofArray(DataType<?, ?> type, int elementSize, Object array) {
        return new ElementArray(type, elementSize, array, entriesPerElement(type, elementSize));
    }

    /** Wraps all of a buffer, whose elements are in its own byte order. */
    public static ElementArray ofBytes(DataType<?, ?> type, int elementSize, ByteBuffer bytes) {
        return new ElementArray(type, elementSize, bytes, elementSize);
    }

    /** Returns how many entries of a Java array one element takes. */
    public static int entriesPerElement(DataType<?, ?> type, int elementSize) {
        return type == DataType.STRUCT ? elementSize : type.isComplex() ? 2 : 1;
    }

    /** Returns a new array of the type, of the given length. */
    public static <A> A newArray(DataType<A, ?> type, int length) {
        return type.arrayClass().cast(Array.newInstance(type.arrayClass().getComponentType(), length));
    }

    /** Returns an array of a type of fixed size as little-endian bytes. */
    public static byte[] encode(DataType<?, ?> type, Object array) {
        ElementArray elements = ofArray(type, type.size(), array);
        byte[] bytes = new byte[Math.multiplyExact(elements.length(), type.size())];
        elements.copyOut(0, elements.length(), littleEndian(bytes), 0);
        return bytes;
    }

    /** Returns the whole elements of a buffer's remaining bytes, in its byte order, as a new array. */
    public static <A> A decode(DataType<A, ?> type, ByteBuffer bytes) {
        int count = bytes.remaining() / type.size();
        A array = newArray(type, count * entriesPerElement(type, type.size()));
        ofArray(type, type.size(), array).copyIn(bytes, bytes.position(), 0, count);
        return array;
    }

    /** Wraps bytes in a little-endian buffer. */
    public static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the number of entries: bytes of a buffer, or the array's length. */
    public int entries() {
        return memory instanceof ByteBuffer bytes ? bytes.limit() : Array.getLength(memory);
    }

    /** Returns the number of whole elements. */
    public int length() {
        return entriesPerElement == 1 ? entries() : entries() / entriesPerElement;
    }

    /** Returns whether the memory holds a whole number of elements. */
    public boolean isWhole() {
        return entriesPerElement == 1 || entries() % entriesPerElement == 0;
    }

    /** Returns the stored bytes per element. */
    public int elementSize() {
        return size;
    }

    /** Returns how many entries of the array, or bytes of the buffer, one element takes. */
    int entriesPerElement() {
        return entriesPerElement;
    }

    /** Returns whether an array holds the elements in another form than the stored one. */
    boolean isConverted() {
        return type == DataType.LONG_DOUBLE;
    }

    /** Returns the array or the buffer. */
    public Object memory() {
        return memory;
    }

    /** Copies elements to a buffer at a byte index, in that buffer's order. */
    public void copyOut(int index, int count, ByteBuffer to, int at) {
        int first = index * entriesPerElement;
        int n = count * entriesPerElement;
        if (memory instanceof double[] array) {
            copyOutDoubles(array, first, n, to, at);
        } else if (memory instanceof float[] array) {
            view(to, at, n * 4).asFloatBuffer().put(array, first, n);
        } else if (memory instanceof long[] array) {
            view(to, at, n * 8).asLongBuffer().put(array, first, n);
        } else if (memory instanceof int[] array) {
            view(to, at, n * 4).asIntBuffer().put(array, first, n);
        } else if (memory instanceof short[] array) {
            view(to, at, n * 2).asShortBuffer().put(array, first, n);
        } else if (memory instanceof byte[] array) {
            to.put(at, array, first, n);
        } else {
            copyBytes((ByteBuffer) memory, first, to, at, n);
        }
    }

    private void copyOutDoubles(double[] array, int first, int n, ByteBuffer to, int at) {
        if (type == DataType.LONG_DOUBLE) {
            for (int i = 0; i < n; i++) {
                LongDouble.write(to, at + 16 * i, array[first + i]);
            }
        } else if (n <= SHORT_RUN) {
            for (int i = 0; i < n; i++) {
                to.putDouble(at + 8 * i, array[first + i]);
            }
        } else {
            view(to, at, n * 8).asDoubleBuffer().put(array, first, n);
        }
    }

    /** Copies elements from a buffer at a byte index, in that buffer's order. */
    public void copyIn(ByteBuffer from, int at, int index, int count) {
        int first = index * entriesPerElement;
        int n = count * entriesPerElement;
        if (memory instanceof double[] array) {
            copyInDoubles(from, at, array, first, n);
        } else if (memory instanceof float[] array) {
            copyInFloats(from, at, array, first, n);
        } else if (memory instanceof long[] array) {
            view(from, at, n * 8).asLongBuffer().get(array, first, n);
        } else if (memory instanceof int[] array) {
            view(from, at, n * 4).asIntBuffer().get(array, first, n);
        } else if (memory instanceof short[] array) {
            view(from, at, n * 2).asShortBuffer().get(array, first, n);
        } else if (memory instanceof byte[] array) {
            from.get(at, array, first, n);
        } else {
            copyBytes(from, at, (ByteBuffer) memory, first, n);
        }
    }

    private void copyInDoubles(ByteBuffer from, int at, double[] array, int first, int n) {
        if (type == DataType.LONG_DOUBLE) {
            for (int i = 0; i < n; i++) {
                array[first + i] = LongDouble.read(from, at + 16 * i);
            }
        } else if (n <= SHORT_RUN) {
            for (int i = 0; i < n; i++) {
                array[first + i] = from.getDouble(at + 8 * i);
            }
        } else {
            view(from, at, n * 8).asDoubleBuffer().get(array, first, n);
        }
    }

    private static void copyInFloats(ByteBuffer from, int at, float[] array, int first, int n) {
        if (n <= SHORT_RUN) {
            for (int i = 0; i < n; i++) {
                array[first + i] = from.getFloat(at + 4 * i);
            }
        } else {
            view(from, at, n * 4).asFloatBuffer().get(array, first, n);
        }
    }

    /**
     * Copies between two buffers, swapping bytes if their orders differ. Structures and long doubles are never swapped.
     */
    private void copyBytes(ByteBuffer from, int source, ByteBuffer to, int target, int length) {
        int scalar = type.isComplex() ? size / 2 : size;
        if (from.order().equals(to.order()) || scalar == 1 || type == DataType.STRUCT || scalar > 8) {
            to.put(target, from, source, length);
        } else if (scalar == 8) {
            view(to, target, length)
                    .asLongBuffer()
                    .put(view(from, source, length).asLongBuffer());
        } else if (scalar == 4) {
            view(to, target, length)
                    .asIntBuffer()
                    .put(view(from, source, length).asIntBuffer());
        } else {
            view(to, target, length)
                    .asShortBuffer()
                    .put(view(from, source, length).asShortBuffer());
        }
    }

    /** Sets {@code count} elements from an index on to one little-endian element. */
    public void fill(int index, int count, ByteBuffer element) {
        copyIn(element, 0, index, 1);
        int first = index * entriesPerElement;
        int n = count * entriesPerElement;
        for (int done = entriesPerElement, length; done < n; done += length) {
            length = Math.min(done, n - done);
            if (memory instanceof ByteBuffer bytes) {
                bytes.put(first + done, bytes, first, length);
            } else {
                System.arraycopy(memory, first, memory, first + done, length);
            }
        }
    }

    private static ByteBuffer view(ByteBuffer bytes, int at, int length) {
        return bytes.slice(at, length).order(bytes.order());
    }
}

package org.jadios.tests.contract.model;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Memory;

/** A random {@link Memory} for a box: an array or any sort of buffer, used whole, as a range or as a region. */
final class Surroundings<A> {
    private final DataType<A, ?> type;
    private final Box whole;
    private final Box part;
    private final ByteOrder order;
    private final A noise;
    private final A array;
    private final ByteBuffer buffer;
    private final Memory<A> memory;

    /** Creates memory that is full of noise, except that its chosen part holds the given elements, if there are any. */
    Surroundings(DataType<A, ?> type, Box box, Object elements, Random random) {
        this.type = type;
        int style = random.nextInt(3);
        long[] count = style == 2 ? box.count() : new long[] {box.elementCount()};
        long[] start = new long[count.length];
        long[] shape = count.clone();
        for (int d = 0; style > 0 && d < count.length; d++) {
            start[d] = random.nextInt(2);
            shape[d] += start[d] + random.nextInt(2);
        }
        whole = Box.ofCount(shape);
        part = Box.of(start, count);
        order = type == DataType.LONG_DOUBLE || random.nextBoolean() ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        noise = Elements.random(type, whole.elementCount(), random);
        array = with(elements);
        if (random.nextBoolean()) {
            buffer = null;
        } else {
            byte[] bytes = Elements.bytes(type, array, order);
            int skip = random.nextInt(4);
            int size = skip + bytes.length;
            buffer = random.nextBoolean() ? ByteBuffer.allocate(size) : ByteBuffer.allocateDirect(size);
            buffer.order(order).put(skip, bytes).position(skip);
        }
        Memory<A> all = buffer == null ? Memory.of(array) : Memory.ofBytes(buffer);
        memory = style == 0 ? all : style == 1 ? all.range(start[0], count[0]) : all.region(shape, part);
    }

    private A with(Object elements) {
        A result = Elements.cut(type, noise, whole, whole);
        if (elements != null) {
            Elements.paste(type, elements, part, result, whole);
        }
        return result;
    }

    Memory<A> memory() {
        return memory;
    }

    /** Wipes the memory, as a caller does who reuses it. */
    void wipe() {
        if (buffer == null) {
            System.arraycopy(Elements.zeros(type, whole.elementCount()), 0, array, 0, Array.getLength(array));
        } else {
            buffer.put(buffer.position(), new byte[buffer.remaining()]);
        }
    }

    /** Checks that the chosen part holds the given elements, and that the noise around it is untouched. */
    void assertHolds(Object elements, String what) {
        A expected = with(elements);
        String where = what + ", in " + part + " of " + whole;
        if (buffer == null) {
            Elements.assertSame(array, expected, () -> where);
        } else {
            byte[] actual = new byte[buffer.remaining()];
            buffer.get(buffer.position(), actual);
            Elements.assertSame(actual, Elements.bytes(type, expected, order), () -> where + " " + buffer + order);
        }
    }
}

package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.StoredType;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.core.kernel.Sampling;

/** The user's memory for one step of a get of a {@link DecodedVariable}. It takes numbers, structs, strings or their bytes. */
final class DecodedTarget {
    private final DataType<?, ?> type;
    private final MemoryPlacement placement;
    private final Sampling sampling;
    private final Runnable notUtf8;

    /** The last argument is run for each string that cannot be decoded exactly. */
    DecodedTarget(DataType<?, ?> type, MemoryPlacement placement, Sampling sampling, Runnable notUtf8) {
        this.sampling = sampling;
        this.type = type;
        this.placement = placement;
        this.notUtf8 = notUtf8;
    }

    /** Returns whether a string was decoded from these bytes without loss. */
    static boolean isExact(String decoded, byte[] bytes) {
        return decoded.indexOf('\uFFFD') < 0 || Arrays.equals(decoded.getBytes(StandardCharsets.UTF_8), bytes);
    }

    /** Copies a part of the selected box from a buffer that holds the stored elements of a box around that part. */
    void copy(StoredType stored, ElementHeap heap, ByteBuffer elements, Box held, Box part) {
        Box samples = sampling.samplesIn(part);
        if (samples.elementCount() == 0) {
            return;
        }
        long[] strides = BoxWalk.strides(held.count());
        long first = 0;
        for (int d = 0; d < strides.length; d++) {
            first += (sampling.indexOf(d, samples.start(d)) - held.start(d)) * strides[d];
            strides[d] *= sampling.stride(d);
        }
        BoxWalk walk = new BoxWalk(
                samples.count(), first, strides, placement.indexOf(samples, sampling.samples()), placement.strides());
        ElementArray into = placement.elements();
        if (stored.type() == DataType.STRING) {
            walk.forEach(0, walk.total(), (from, to, length) -> {
                for (int i = 0; i < length; i++) {
                    setString((int) to + i, stored.text(elements, (int) from + i, heap));
                }
            });
        } else {
            ByteBuffer numbers = stored.numbers(elements);
            walk.forEach(
                    0,
                    walk.total(),
                    (from, to, length) -> into.copyIn(numbers, (int) from * into.elementSize(), (int) to, length));
        }
    }

    /** Copies all the strings of a value, which has one dimension or none. */
    void copy(byte[][] strings) {
        for (int i = 0; i < strings.length; i++) {
            setString((int) (placement.base() + (i == 0 ? 0 : i * placement.strides()[0])), strings[i]);
        }
    }

    private void setString(int index, byte[] bytes) {
        if (placement.elements().memory() instanceof String[] strings) {
            strings[index] = new String(bytes, StandardCharsets.UTF_8);
            if (!isExact(strings[index], bytes)) {
                notUtf8.run();
            }
        } else {
            ((byte[][]) placement.elements().memory())[index] = bytes;
        }
    }

    /** Sets all of the selected box to a value that the user gave for holes. */
    void fill(Object value) {
        if (type == DataType.STRUCT || !type.valueClass().isInstance(value)) {
            throw new UsageException("the fill value %s is a %s, which does not fit type %s"
                    .formatted(value, value.getClass().getSimpleName(), type));
        }
        long[] extents = sampling.samples().count();
        BoxWalk walk = new BoxWalk(extents, 0, BoxWalk.strides(extents), placement.base(), placement.strides());
        ElementArray into = placement.elements();
        if (into.memory() instanceof Object[] strings) {
            walk.forEach(
                    0, walk.total(), (unused, at, length) -> Arrays.fill(strings, (int) at, (int) at + length, value));
        } else {
            ByteBuffer element = ElementArray.littleEndian(encode(type, value));
            walk.forEach(0, walk.total(), (unused, at, length) -> into.fill((int) at, length, element));
        }
    }

    private static <V> byte[] encode(DataType<?, V> type, Object value) {
        return ElementArray.encode(type, type.arrayOf(type.valueClass().cast(value)));
    }
}

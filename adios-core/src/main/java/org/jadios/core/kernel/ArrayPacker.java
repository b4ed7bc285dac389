package org.jadios.core.kernel;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * Copies many whole Java arrays into one buffer, each to any byte index, without making an object for each. A typed view
 * of a buffer reaches only multiples of its element size, so one is kept for each remainder. Used by one thread at a time.
 */
public final class ArrayPacker {
    private final ByteBuffer bytes;

    /** The views of doubles, longs, floats, ints and shorts, each by the byte at which it starts. */
    private final Object[] views = new Object[8 + 8 + 4 + 4 + 2];

    /** Prepares to copy into a buffer, in its byte order and up to its present limit. */
    public ArrayPacker(ByteBuffer bytes) {
        this.bytes = bytes.duplicate().order(bytes.order());
    }

    /** Copies an array of any primitive type but {@code char} and {@code boolean}. */
    public void put(int at, Object array) {
        if (array instanceof double[] doubles) {
            doubles(at & 7).put(at >> 3, doubles);
        } else if (array instanceof float[] floats) {
            floats(at & 3).put(at >> 2, floats);
        } else if (array instanceof long[] longs) {
            longs(at & 7).put(at >> 3, longs);
        } else if (array instanceof int[] ints) {
            ints(at & 3).put(at >> 2, ints);
        } else if (array instanceof short[] shorts) {
            shorts(at & 1).put(at >> 1, shorts);
        } else {
            bytes.put(at, (byte[]) array);
        }
    }

    private DoubleBuffer doubles(int from) {
        if (views[from] == null) {
            views[from] = bytes.position(from).asDoubleBuffer();
        }
        return (DoubleBuffer) views[from];
    }

    private LongBuffer longs(int from) {
        if (views[8 + from] == null) {
            views[8 + from] = bytes.position(from).asLongBuffer();
        }
        return (LongBuffer) views[8 + from];
    }

    private FloatBuffer floats(int from) {
        if (views[16 + from] == null) {
            views[16 + from] = bytes.position(from).asFloatBuffer();
        }
        return (FloatBuffer) views[16 + from];
    }

    private IntBuffer ints(int from) {
        if (views[20 + from] == null) {
            views[20 + from] = bytes.position(from).asIntBuffer();
        }
        return (IntBuffer) views[20 + from];
    }

    private ShortBuffer shorts(int from) {
        if (views[24 + from] == null) {
            views[24 + from] = bytes.position(from).asShortBuffer();
        }
        return (ShortBuffer) views[24 + from];
    }
}

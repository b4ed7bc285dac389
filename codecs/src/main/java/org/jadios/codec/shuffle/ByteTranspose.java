package org.jadios.codec.shuffle;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * The inner loop of the shuffles: transposes many squares of 8 by 8 bytes. Row k of many squares is held in one array of
 * longs, so each exchange between two rows is a loop over whole arrays, which the JIT vectorises. All other loops are as
 * plain, and bytes become longs in bulk copies, so that a new JVM has little to compile. Each thread has one instance.
 */
final class ByteTranspose {
    /** This many squares fit in the processor's first-level cache, together with their source and target. */
    private static final int AT_ONCE = 128;

    private static final long[] MASKS = {0x00ff00ff00ff00ffL, 0x0000ffff0000ffffL, 0x00000000ffffffffL};

    private static final ThreadLocal<ByteTranspose> OF_THREAD = new ThreadLocal<>() {
        @Override
        protected ByteTranspose initialValue() {
            return new ByteTranspose();
        }
    };

    private final long[][] rows = new long[8][AT_ONCE];

    /** The same rows, one square after another. */
    private final long[] squares = new long[8 * AT_ONCE];

    private ByteTranspose() {}

    /**
     * Turns squares whose rows are {@code stride} apart, one square after another, into 8 planes of {@code plane} bytes. The
     * stride is a multiple of 8.
     */
    static void toPlanes(byte[] from, int in, int stride, byte[] to, int out, int plane, int count) {
        if (count > 0) {
            ByteTranspose own = OF_THREAD.get();
            LongBuffer source = longs(ByteBuffer.wrap(from), in);
            LongBuffer[] planes = planes(to, out, plane);
            for (int done = 0; done < count; done += AT_ONCE) {
                own.toPlanes(source, stride / 8, planes, done, Math.min(AT_ONCE, count - done));
            }
        }
    }

    /** Undoes {@link #toPlanes}, from an index of a buffer on. */
    static void fromPlanes(byte[] from, int in, int plane, ByteBuffer to, int out, int stride, int count) {
        if (count > 0) {
            ByteTranspose own = OF_THREAD.get();
            LongBuffer[] planes = planes(from, in, plane);
            LongBuffer target = longs(to, out);
            for (int done = 0; done < count; done += AT_ONCE) {
                own.fromPlanes(planes, target, stride / 8, done, Math.min(AT_ONCE, count - done));
            }
        }
    }

    private static LongBuffer[] planes(byte[] bytes, int first, int plane) {
        ByteBuffer all = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        LongBuffer[] planes = new LongBuffer[8];
        for (int k = 0; k < 8; k++) {
            planes[k] = all.position(first + k * plane).asLongBuffer();
        }
        return planes;
    }

    private static LongBuffer longs(ByteBuffer bytes, int first) {
        return bytes.duplicate().position(first).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    private void toPlanes(LongBuffer from, int stride, LongBuffer[] planes, int first, int count) {
        if (stride == 1) {
            from.get(8 * first, squares, 0, 8 * count);
        } else {
            for (int i = 0; i < 8 * count; i++) {
                squares[i] = from.get((8 * first + i) * stride);
            }
        }
        for (int k = 0; k < 8; k++) {
            gather(squares, k, rows[k]);
        }
        transpose();
        for (int k = 0; k < 8; k++) {
            planes[k].put(first, rows[k], 0, count);
        }
    }

    private void fromPlanes(LongBuffer[] planes, LongBuffer to, int stride, int first, int count) {
        for (int k = 0; k < 8; k++) {
            planes[k].get(first, rows[k], 0, count);
        }
        transpose();
        for (int k = 0; k < 8; k++) {
            scatter(rows[k], squares, k);
        }
        if (stride == 1) {
            to.put(8 * first, squares, 0, 8 * count);
        } else {
            for (int i = 0; i < 8 * count; i++) {
                to.put((8 * first + i) * stride, squares[i]);
            }
        }
    }

    private static void gather(long[] squares, int k, long[] row) {
        for (int i = 0; i < row.length; i++) {
            row[i] = squares[8 * i + k];
        }
    }

    private static void scatter(long[] row, long[] squares, int k) {
        for (int i = 0; i < row.length; i++) {
            squares[8 * i + k] = row[i];
        }
    }

    /** Three stages of four exchanges, between rows that are 1, 2 and 4 apart. */
    private void transpose() {
        for (int pair = 0; pair < 12; pair++) {
            int stage = pair / 4;
            int distance = 1 << stage;
            int k = pair % 4 + (pair % 4 & -distance);
            exchange(rows[k], rows[k + distance], 8 * distance, MASKS[stage]);
        }
    }

    private static void exchange(long[] upper, long[] lower, int bits, long mask) {
        for (int i = 0; i < upper.length; i++) {
            long a = upper[i];
            long b = lower[i];
            long differing = ((a >>> bits) ^ b) & mask;
            upper[i] = a ^ (differing << bits);
            lower[i] = b ^ differing;
        }
    }
}

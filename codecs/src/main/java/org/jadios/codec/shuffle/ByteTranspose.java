package org.jadios.codec.shuffle;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * The inner loop of the shuffles: transposes many squares of 8 by 8 bytes. Row k of many squares is held in one array
 * of longs, so each exchange between two
 * rows is a loop over whole arrays, which the JIT vectorises.
 */
final class ByteTranspose {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** This many squares fit in the processor's first-level cache, together with their source and target. */
    private static final int AT_ONCE = 128;

    private static final long[] MASKS = {0x00ff00ff00ff00ffL, 0x0000ffff0000ffffL, 0x00000000ffffffffL};
    private static final ThreadLocal<long[][]> ROWS = ThreadLocal.withInitial(() -> new long[8][AT_ONCE]);

    private ByteTranspose() {}

    /**
     * Turns squares whose rows are {@code stride} apart, one square after another, into 8 planes of {@code plane}
     * bytes.
     */
    static void toPlanes(byte[] from, int in, int stride, byte[] to, int out, int plane, int squares) {
        long[][] rows = ROWS.get();
        LongBuffer[] planes = planes(to, out, plane, squares);
        for (int done = 0; done < squares; done += AT_ONCE) {
            int count = Math.min(AT_ONCE, squares - done);
            for (int k = 0; k < 8; k++) {
                gather(from, in + (8 * done + k) * stride, 8 * stride, rows[k], count);
            }
            transpose(rows);
            for (int k = 0; k < 8; k++) {
                planes[k].put(done, rows[k], 0, count);
            }
        }
    }

    /** Undoes {@link #toPlanes}. */
    static void fromPlanes(byte[] from, int in, int plane, byte[] to, int out, int stride, int squares) {
        long[][] rows = ROWS.get();
        LongBuffer[] planes = planes(from, in, plane, squares);
        for (int done = 0; done < squares; done += AT_ONCE) {
            int count = Math.min(AT_ONCE, squares - done);
            for (int k = 0; k < 8; k++) {
                planes[k].get(done, rows[k], 0, count);
            }
            transpose(rows);
            for (int k = 0; k < 8; k++) {
                scatter(rows[k], count, to, out + (8 * done + k) * stride, 8 * stride);
            }
        }
    }

    private static LongBuffer[] planes(byte[] bytes, int first, int plane, int squares) {
        LongBuffer[] planes = new LongBuffer[8];
        for (int k = 0; k < 8 && squares > 0; k++) {
            planes[k] = ByteBuffer.wrap(bytes, first + k * plane, 8 * squares)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer();
        }
        return planes;
    }

    /** With a constant step the JIT drops the range checks. */
    private static void gather(byte[] from, int at, int step, long[] row, int count) {
        if (step == 64) {
            for (int i = 0; i < count; i++) {
                row[i] = (long) LONGS.get(from, at + 64 * i);
            }
        } else {
            for (int i = 0; i < count; i++) {
                row[i] = (long) LONGS.get(from, at + step * i);
            }
        }
    }

    private static void scatter(long[] row, int count, byte[] to, int at, int step) {
        if (step == 64) {
            for (int i = 0; i < count; i++) {
                LONGS.set(to, at + 64 * i, row[i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                LONGS.set(to, at + step * i, row[i]);
            }
        }
    }

    private static void transpose(long[][] rows) {
        for (int stage = 0; stage < 3; stage++) {
            int distance = 1 << stage;
            for (int k = 0; k < 8; k++) {
                if ((k & distance) == 0) {
                    exchange(rows[k], rows[k + distance], 8 * distance, MASKS[stage]);
                }
            }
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

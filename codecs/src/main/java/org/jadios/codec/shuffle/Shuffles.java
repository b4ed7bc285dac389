package org.jadios.codec.shuffle;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The byte shuffle of Blosc and HDF5, and Blosc's bit shuffle. They gather the bytes or bits of equal significance from
 * all elements, which makes numbers compress better. Each method reads the first {@code length} bytes of one array and
 * writes another. Bytes after the last whole element keep their place; so do, in a bit shuffle, the elements after the
 * last whole group of eight.
 *
 * <p>Elements of 2 and 4 bytes move eight at a time through 64-bit registers, and larger ones through {@link
 * ByteTranspose}.
 */
public final class Shuffles {
    private static final long BYTES = 0x00ff00ff00ff00ffL;
    private static final long SHORTS = 0x0000ffff0000ffffL;
    private static final long INTS = 0x00000000ffffffffL;

    /** Holds what takes a new JVM long to create, and elements of 8 bytes do not need. */
    private static final class Views {
        static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    }

    private Shuffles() {}

    /** Moves byte j of element i to index {@code j * n + i}, where n is the number of elements. */
    public static void shuffle(byte[] from, byte[] to, int length, int elementSize) {
        int n = length / elementSize;
        int done = 0;
        if (elementSize % 8 == 0) {
            done = n & -8;
            for (int j = 0; j < elementSize; j += 8) {
                ByteTranspose.toPlanes(from, j, elementSize, to, j * n, n, n / 8);
            }
        } else if (elementSize == 4) {
            done = n & -8;
            shuffle4(from, to, n);
        } else if (elementSize == 2) {
            done = n & -8;
            shuffle2(from, to, n);
        } else if (elementSize == 1) {
            done = n;
            copyRest(from, to, 0, n);
        }
        if (done < n) {
            for (int j = 0; j < elementSize; j++) {
                for (int i = done; i < n; i++) {
                    to[j * n + i] = from[i * elementSize + j];
                }
            }
        }
        copyRest(from, to, n * elementSize, length);
    }

    /** Undoes {@link #shuffle}. */
    public static void unshuffle(byte[] from, byte[] to, int length, int elementSize) {
        int n = length / elementSize;
        int done = 0;
        if (elementSize % 8 == 0) {
            done = n & -8;
            for (int j = 0; j < elementSize; j += 8) {
                ByteTranspose.fromPlanes(from, j * n, n, ByteBuffer.wrap(to), j, elementSize, n / 8);
            }
        } else if (elementSize == 4) {
            done = n & -8;
            unshuffle4(from, to, n);
        } else if (elementSize == 2) {
            done = n & -8;
            unshuffle2(from, to, n);
        } else if (elementSize == 1) {
            done = n;
            copyRest(from, to, 0, n);
        }
        if (done < n) {
            for (int j = 0; j < elementSize; j++) {
                for (int i = done; i < n; i++) {
                    to[i * elementSize + j] = from[j * n + i];
                }
            }
        }
        copyRest(from, to, n * elementSize, length);
    }

    /** Undoes {@link #shuffle} for a multiple of eight elements of 8 bytes, and appends them to a buffer. */
    public static void unshuffleLongs(byte[] from, int length, ByteBuffer into) {
        ByteTranspose.fromPlanes(from, 0, length / 8, into, into.position(), 8, length / 64);
        into.position(into.position() + length);
    }

    /** Gathers bit b of byte j of all elements in row {@code 8 * j + b}. Overwrites {@code spare}. */
    public static void shuffleBits(byte[] from, byte[] spare, byte[] to, int length, int elementSize) {
        int row = length / elementSize / 8;
        int whole = row * 8 * elementSize;
        shuffle(from, spare, whole, elementSize);
        transposeBits(spare, whole);
        for (int plane = 0; plane < whole; plane += 8 * row) {
            ByteTranspose.toPlanes(spare, plane, 8, to, plane, row, row / 8);
            for (int i = row & -8; i < row; i++) {
                for (int bit = 0; bit < 8; bit++) {
                    to[plane + bit * row + i] = spare[plane + 8 * i + bit];
                }
            }
        }
        copyRest(from, to, whole, length);
    }

    /** Undoes {@link #shuffleBits}. Overwrites {@code spare}. */
    public static void unshuffleBits(byte[] from, byte[] spare, byte[] to, int length, int elementSize) {
        int row = length / elementSize / 8;
        int whole = row * 8 * elementSize;
        for (int plane = 0; plane < whole; plane += 8 * row) {
            ByteTranspose.fromPlanes(from, plane, row, ByteBuffer.wrap(spare), plane, 8, row / 8);
            for (int i = row & -8; i < row; i++) {
                for (int bit = 0; bit < 8; bit++) {
                    spare[plane + 8 * i + bit] = from[plane + bit * row + i];
                }
            }
        }
        transposeBits(spare, whole);
        unshuffle(spare, to, whole, elementSize);
        copyRest(from, to, whole, length);
    }

    private static void shuffle4(byte[] from, byte[] to, int n) {
        for (int i = 0; i < n - 7; i += 8) {
            long first = get(from, 4 * i);
            long second = get(from, 4 * i + 8);
            long third = get(from, 4 * i + 16);
            long fourth = get(from, 4 * i + 24);
            long a = evenBytes(lowHalves(first, third), highHalves(first, third));
            long b = oddBytes(lowHalves(first, third), highHalves(first, third));
            long c = evenBytes(lowHalves(second, fourth), highHalves(second, fourth));
            long d = oddBytes(lowHalves(second, fourth), highHalves(second, fourth));
            set(to, i, evenShorts(a, c));
            set(to, n + i, evenShorts(b, d));
            set(to, 2 * n + i, oddShorts(a, c));
            set(to, 3 * n + i, oddShorts(b, d));
        }
    }

    private static void unshuffle4(byte[] from, byte[] to, int n) {
        for (int i = 0; i < n - 7; i += 8) {
            long first = get(from, i);
            long second = get(from, n + i);
            long third = get(from, 2 * n + i);
            long fourth = get(from, 3 * n + i);
            long a = evenShorts(evenBytes(first, second), evenBytes(third, fourth));
            long b = evenShorts(oddBytes(first, second), oddBytes(third, fourth));
            long c = oddShorts(evenBytes(first, second), evenBytes(third, fourth));
            long d = oddShorts(oddBytes(first, second), oddBytes(third, fourth));
            set(to, 4 * i, lowHalves(a, b));
            set(to, 4 * i + 8, lowHalves(c, d));
            set(to, 4 * i + 16, highHalves(a, b));
            set(to, 4 * i + 24, highHalves(c, d));
        }
    }

    private static void shuffle2(byte[] from, byte[] to, int n) {
        for (int i = 0; i < n - 7; i += 8) {
            long first = get(from, 2 * i);
            long second = get(from, 2 * i + 8);
            set(to, i, lowHalves(squeeze(first), squeeze(second)));
            set(to, n + i, lowHalves(squeeze(first >>> 8), squeeze(second >>> 8)));
        }
    }

    private static void unshuffle2(byte[] from, byte[] to, int n) {
        for (int i = 0; i < n - 7; i += 8) {
            long low = get(from, i);
            long high = get(from, n + i);
            set(to, 2 * i, spread(low) | spread(high) << 8);
            set(to, 2 * i + 8, spread(low >>> 32) | spread(high >>> 32) << 8);
        }
    }

    /** Gathers the even bytes in the low half. */
    private static long squeeze(long x) {
        long pairs = ((x & BYTES) | (x & BYTES) >>> 8) & SHORTS;
        return pairs | pairs >>> 16;
    }

    /** Moves the bytes of the low half to the even places. */
    private static long spread(long x) {
        long pairs = ((x & INTS) | (x & INTS) << 16) & SHORTS;
        return (pairs | pairs << 8) & BYTES;
    }

    /** Transposes each eight bytes as a square of bits. */
    private static void transposeBits(byte[] bytes, int length) {
        for (int i = 0; i < length; i += 8) {
            long x = get(bytes, i);
            long t = (x ^ x >>> 7) & 0x00aa00aa00aa00aaL;
            x ^= t ^ t << 7;
            t = (x ^ x >>> 14) & 0x0000cccc0000ccccL;
            x ^= t ^ t << 14;
            t = (x ^ x >>> 28) & 0x00000000f0f0f0f0L;
            set(bytes, i, x ^ t ^ t << 28);
        }
    }

    private static long evenBytes(long a, long b) {
        return (a & BYTES) | (b & BYTES) << 8;
    }

    private static long oddBytes(long a, long b) {
        return (a >>> 8 & BYTES) | (b & ~BYTES);
    }

    private static long evenShorts(long a, long b) {
        return (a & SHORTS) | (b & SHORTS) << 16;
    }

    private static long oddShorts(long a, long b) {
        return (a >>> 16 & SHORTS) | (b & ~SHORTS);
    }

    private static long lowHalves(long a, long b) {
        return (a & INTS) | b << 32;
    }

    private static long highHalves(long a, long b) {
        return a >>> 32 | (b & ~INTS);
    }

    private static long get(byte[] bytes, int at) {
        return (long) Views.LONGS.get(bytes, at);
    }

    private static void set(byte[] bytes, int at, long value) {
        Views.LONGS.set(bytes, at, value);
    }

    private static void copyRest(byte[] from, byte[] to, int start, int end) {
        System.arraycopy(from, start, to, start, end - start);
    }
}

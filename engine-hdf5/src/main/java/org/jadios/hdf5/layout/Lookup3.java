package org.jadios.hdf5.layout;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Computes Bob Jenkins's lookup3 hash with the seed 0, which HDF5 uses as the checksum of its metadata and as the hash of
 * names.
 */
public final class Lookup3 {
    private static final int GROUP = 12;

    private Lookup3() {}

    /** Returns the hash of a buffer's remaining bytes, and leaves its position. */
    public static int of(ByteBuffer bytes) {
        if (bytes.hasArray()) {
            return of(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        }
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(bytes.position(), copy);
        return of(copy, 0, copy.length);
    }

    /** Returns the hash of a part of an array. */
    public static int of(byte[] bytes, int from, int length) {
        int a = 0xdeadbeef + length;
        int b = a;
        int c = a;
        if (length == 0) {
            return c;
        }
        int at = from;
        int end = from + length;
        for (; end - at > GROUP; at += GROUP) {
            a += word(bytes, at);
            b += word(bytes, at + 4);
            c += word(bytes, at + 8);
            a = (a - c) ^ Integer.rotateLeft(c, 4);
            c += b;
            b = (b - a) ^ Integer.rotateLeft(a, 6);
            a += c;
            c = (c - b) ^ Integer.rotateLeft(b, 8);
            b += a;
            a = (a - c) ^ Integer.rotateLeft(c, 16);
            c += b;
            b = (b - a) ^ Integer.rotateLeft(a, 19);
            a += c;
            c = (c - b) ^ Integer.rotateLeft(b, 4);
            b += a;
        }
        byte[] last = Arrays.copyOf(Arrays.copyOfRange(bytes, at, end), GROUP);
        a += word(last, 0);
        b += word(last, 4);
        c += word(last, 8);
        c = (c ^ b) - Integer.rotateLeft(b, 14);
        a = (a ^ c) - Integer.rotateLeft(c, 11);
        b = (b ^ a) - Integer.rotateLeft(a, 25);
        c = (c ^ b) - Integer.rotateLeft(b, 16);
        a = (a ^ c) - Integer.rotateLeft(c, 4);
        b = (b ^ a) - Integer.rotateLeft(a, 14);
        return (c ^ b) - Integer.rotateLeft(b, 24);
    }

    private static int word(byte[] bytes, int at) {
        return (bytes[at] & 0xff) | (bytes[at + 1] & 0xff) << 8 | (bytes[at + 2] & 0xff) << 16 | bytes[at + 3] << 24;
    }
}

package org.jadios.hdf5.layout;

import java.nio.ByteBuffer;

/** HDF5's shuffle filter, which groups the bytes of equal significance. Bytes past the last whole element stay. */
public final class ShuffleFilter {
    private ShuffleFilter() {}

    /** Shuffles the bytes up to one buffer's limit into the start of another. */
    public static void apply(ByteBuffer plain, int size, ByteBuffer shuffled) {
        int elements = plain.limit() / size;
        for (int lane = 0; lane < size; lane++) {
            for (int i = 0; i < elements; i++) {
                shuffled.put(lane * elements + i, plain.get(i * size + lane));
            }
        }
    }

    /** Returns the bytes as they were before the shuffle. */
    public static byte[] undo(byte[] shuffled, int size) {
        byte[] plain = shuffled.clone();
        int elements = shuffled.length / size;
        for (int lane = 0; lane < size && elements > 0; lane++) {
            for (int i = 0; i < elements; i++) {
                plain[i * size + lane] = shuffled[lane * elements + i];
            }
        }
        return plain;
    }
}

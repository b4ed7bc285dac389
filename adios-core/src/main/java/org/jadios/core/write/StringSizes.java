package org.jadios.core.write;

import org.jadios.UnsupportedException;
import org.jadios.core.engine.RankMessage;

/**
 * What some ranks have put of an array of strings in one step.
 *
 * @param width the bytes of the longest string; after the verdict, the bytes that each string takes
 * @param uncompressed the number of strings, or 0 if the array is compressed
 * @param bytes those of all strings
 */
record StringSizes(int width, long uncompressed, long bytes) {
    private static final long HARMLESS_BYTES = 1 << 30;
    private static final int MOST_GROWTH = 100;

    StringSizes plus(StringSizes other) {
        return new StringSizes(Math.max(width, other.width), uncompressed + other.uncompressed, bytes + other.bytes);
    }

    /** Returns these with the width that the engine chose. Fails if one long string among many short ones would fill the disk. */
    StringSizes paddedTo(int stored, String name) {
        double padded = (double) stored * (double) uncompressed;
        if (padded > HARMLESS_BYTES && padded > (double) MOST_GROWTH * (double) (bytes + uncompressed)) {
            throw new UnsupportedException(
                    ("the %s strings of '%s' have %s bytes, but would take %s, because each is padded to the longest."
                                    + " Compress the array, as jadios convert does with --compress")
                            .formatted(uncompressed, name, bytes, (long) padded));
        }
        return new StringSizes(stored, uncompressed, bytes);
    }

    void writeTo(RankMessage.Out out) {
        out.putInt(width).putLong(uncompressed).putLong(bytes);
    }

    static StringSizes readFrom(RankMessage.In in) {
        return new StringSizes(in.getInt(), in.getLong(), in.getLong());
    }
}

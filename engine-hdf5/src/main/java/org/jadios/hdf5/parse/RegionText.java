package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jspecify.annotations.Nullable;

/**
 * Writes the selection of an HDF5 region reference as NumPy would index it: {@code [0:2,4:6]} for each box, {@code [1,5]} for
 * each point, {@code []} for no elements and nothing for all (HDF5 File Format Specification, VIII.A).
 */
final class RegionText {
    /** A regular pattern can describe any number of boxes in a few bytes. */
    static final int MAX_BOXES = 1 << 16;

    private static final int NONE = 0;
    private static final int POINTS = 1;
    private static final int BOXES = 2;
    private static final int ALL = 3;

    private RegionText() {}

    static String of(ByteBuffer bytes) {
        int kind = bytes.getInt();
        int version = bytes.getInt();
        if (kind == NONE || kind == ALL) {
            return kind == NONE ? "[]" : "";
        } else if ((kind != POINTS && kind != BOXES) || version < 1 || version > (kind == POINTS ? 2 : 3)) {
            throw new UnsupportedException("its selection has the unknown kind " + kind + " or version " + version);
        }
        boolean regular = kind == BOXES && version > 1 && (bytes.get() & 1) != 0;
        // The older versions have numbers of a fixed width, and unused or redundant bytes before them.
        int width = version == 1 ? Integer.BYTES : kind == BOXES && version == 2 ? Long.BYTES : bytes.get();
        AddressSpace.skip(bytes, version == 1 ? 8 : kind == BOXES && version == 2 ? 4 : 0);
        int ndim = bytes.getInt();
        if (ndim < 1 || ndim > Dataspace.MAX_DIMENSIONS || width < 1 || width > Long.BYTES) {
            throw new DamagedException("its selection has " + ndim + " dimensions and numbers of " + width + " bytes");
        }
        StringBuilder text = new StringBuilder();
        if (regular) {
            appendPattern(text, numbers(bytes, 4 * ndim, width), ndim);
        }
        for (long left = regular ? 0 : AddressSpace.number(bytes, width); left > 0; left--) {
            long[] first = numbers(bytes, ndim, width);
            append(text, first, kind == POINTS ? null : numbers(bytes, ndim, width));
        }
        return text.isEmpty() ? "[]" : text.toString();
    }

    /** The pattern has a start, a stride, a count of boxes and their extent for each dimension. */
    private static void appendPattern(StringBuilder text, long[] pattern, int ndim) {
        long boxes = 1;
        for (int d = 0; d < ndim; d++) {
            long count = pattern[4 * d + 2];
            if (count < 0 || count > MAX_BOXES || boxes * count > MAX_BOXES) {
                throw new UnsupportedException("its selection has more than " + MAX_BOXES + " boxes");
            }
            boxes *= count;
        }
        long[] first = new long[ndim];
        long[] last = new long[ndim];
        for (long box = 0; box < boxes; box++) {
            long rest = box;
            for (int d = ndim - 1; d >= 0; d--) {
                first[d] = pattern[4 * d] + rest % pattern[4 * d + 2] * pattern[4 * d + 1];
                last[d] = first[d] + pattern[4 * d + 3] - 1;
                rest /= pattern[4 * d + 2];
            }
            append(text, first, last);
        }
    }

    private static long[] numbers(ByteBuffer bytes, int count, int width) {
        long[] numbers = new long[count];
        Arrays.setAll(numbers, i -> AddressSpace.number(bytes, width));
        return numbers;
    }

    private static void append(StringBuilder text, long[] first, long @Nullable [] last) {
        for (int d = 0; d < first.length; d++) {
            text.append(d == 0 ? '[' : ',').append(first[d]).append(last == null ? "" : ":" + (last[d] + 1));
        }
        text.append(']');
    }
}

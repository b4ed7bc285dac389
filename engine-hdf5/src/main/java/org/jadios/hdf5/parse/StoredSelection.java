package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;
import static org.jadios.hdf5.parse.AddressSpace.numberOrUndefined;
import static org.jadios.hdf5.parse.AddressSpace.skip;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;

/**
 * One side of a virtual dataset's mapping, as it is stored: a selection of nothing, of everything, of some boxes, or of evenly
 * spaced blocks that may go on without end (HDF5 File Format Specification, VIII.B).
 */
sealed interface StoredSelection {
    /** No element. */
    record None() implements StoredSelection {}

    /** Every element. */
    record All() implements StoredSelection {}

    /** A fixed set of elements. */
    record Limited(SpanTree elements) implements StoredSelection {}

    /**
     * Evenly spaced blocks, without end along one dimension.
     *
     * @param indices how many are selected in each other dimension
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Unlimited(int dimension, long[] start, long[] stride, long[] block, long[] indices)
            implements StoredSelection {
        /** Returns how many indices of the unlimited dimension are selected below an extent. */
        long indicesBelow(long extent) {
            return SpanTree.countBelow(start[dimension], stride[dimension], block[dimension], extent);
        }

        /** Returns the elements at so many indices of the unlimited dimension, from the start of one of its blocks on. */
        SpanTree part(long firstBlock, long count) {
            long[] from = start.clone();
            long[] counts = indices.clone();
            from[dimension] = Math.addExact(from[dimension], Math.multiplyExact(firstBlock, stride[dimension]));
            counts[dimension] = count;
            return SpanTree.regular(from, stride, block, counts);
        }
    }

    /** Returns all elements of an array that is not empty. A scalar counts as an array of one. */
    static SpanTree all(long[] extents) {
        long[] shape = extents.length == 0 ? new long[] {1} : extents;
        return SpanTree.regular(new long[shape.length], shape, shape, shape);
    }

    static StoredSelection decode(ByteBuffer bytes) {
        int type = bytes.getInt();
        int version = bytes.getInt();
        if (type == 0 || type == 3) {
            skip(bytes, 8);
            return type == 0 ? new None() : new All();
        } else if (type != 2 || version < 1 || version > 3) {
            throw new UnsupportedException("it has a selection of type " + type + " and version " + version);
        }
        boolean regular = version > 1 && (bytes.get() & 1) != 0;
        int width = version == 1 ? 4 : version == 2 ? 8 : bytes.get();
        skip(bytes, version == 1 ? 8 : version == 2 ? 4 : 0);
        int ndim = bytes.getInt();
        if (ndim < 1 || ndim > Dataspace.MAX_DIMENSIONS || (width != 2 && width != 4 && width != 8)) {
            throw new DamagedException("a selection has " + ndim + " dimensions, and numbers of " + width + " bytes");
        }
        return regular ? decodeRegular(bytes, ndim, width) : decodeBoxes(bytes, ndim, width);
    }

    private static StoredSelection decodeBoxes(ByteBuffer bytes, int ndim, int width) {
        long boxes = number(bytes, width);
        if (boxes < 0 || boxes > bytes.remaining() / (2 * ndim * width)) {
            throw new DamagedException("a selection has more boxes than bytes");
        }
        long[] corners = new long[(int) boxes * 2 * ndim];
        for (int i = 0; i < corners.length; i++) {
            corners[i] = number(bytes, width);
        }
        return boxes == 0 ? new None() : new Limited(SpanTree.ofBoxes(corners, ndim));
    }

    private static StoredSelection decodeRegular(ByteBuffer bytes, int ndim, int width) {
        long[] start = new long[ndim];
        long[] stride = new long[ndim];
        long[] block = new long[ndim];
        long[] indices = new long[ndim];
        int unlimited = -1;
        for (int d = 0; d < ndim; d++) {
            start[d] = number(bytes, width);
            stride[d] = number(bytes, width);
            long count = numberOrUndefined(bytes, width);
            block[d] = numberOrUndefined(bytes, width);
            if (count == 1 && block[d] == Dataspace.UNLIMITED) {
                count = Dataspace.UNLIMITED;
                block[d] = 1;
                stride[d] = 1;
            } else if (count == 1 || count == 0 || block[d] == 0) {
                stride[d] = block[d];
            }
            if (start[d] < 0 || block[d] < 0 || stride[d] < block[d] || count < (unlimited < 0 ? -1 : 0)) {
                throw new DamagedException("the blocks of a selection are impossible");
            }
            unlimited = count == Dataspace.UNLIMITED ? d : unlimited;
            indices[d] = count == Dataspace.UNLIMITED ? block[d] : Math.multiplyExact(count, block[d]);
        }
        if (Arrays.stream(indices).anyMatch(count -> count == 0)) {
            return new None();
        }
        return unlimited < 0
                ? new Limited(SpanTree.regular(start, stride, block, indices))
                : new Unlimited(unlimited, start, stride, block, indices);
    }
}

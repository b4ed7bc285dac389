package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;

/**
 * The shape of an HDF5 dataset or attribute, from its dataspace message (HDF5 File Format Specification, IV.A.2.b).
 *
 * @param extents none for a scalar, and a single 0 for a null dataspace, which has no elements
 * @param maxExtents how far each extent may grow, or {@link #UNLIMITED}
 */
@SuppressWarnings("ArrayRecordComponent")
record Dataspace(long[] extents, long[] maxExtents) {
    static final long UNLIMITED = -1;
    static final int MAX_DIMENSIONS = 32;

    private static final int NULL_TYPE = 2;

    static Dataspace decode(AddressSpace space, ByteBuffer bytes) {
        int version = bytes.get();
        int ndim = bytes.get() & 0xff;
        boolean hasMaximum = (bytes.get() & 1) != 0;
        if (version < 1 || ndim > MAX_DIMENSIONS) {
            throw new DamagedException("its dataspace has the version " + version + " and " + ndim + " dimensions");
        } else if (version > 2) {
            throw new UnsupportedException("its dataspace has the unknown version " + version);
        } else if (version == 1) {
            AddressSpace.skip(bytes, 5);
        } else if (bytes.get() == NULL_TYPE) {
            return new Dataspace(new long[1], new long[1]);
        }
        long[] extents = new long[ndim];
        for (int d = 0; d < ndim; d++) {
            extents[d] = space.length(bytes);
        }
        long[] maxExtents = extents.clone();
        for (int d = 0; d < ndim; d++) {
            if (hasMaximum) {
                maxExtents[d] = AddressSpace.numberOrUndefined(bytes, space.lengthBytes());
            }
            if (extents[d] < 0 || (maxExtents[d] >= 0 && extents[d] > maxExtents[d])) {
                throw new DamagedException("its extents " + Arrays.toString(extents) + " pass their own maximum");
            }
        }
        return new Dataspace(extents, maxExtents);
    }

    long elementCount() {
        long count = 1;
        for (long extent : extents) {
            count = Math.multiplyExact(count, extent);
        }
        return count;
    }
}

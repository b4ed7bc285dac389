package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jadios.DamagedException;

/**
 * A range of another file that holds the next bytes of a dataset with external storage (HDF5 File Format Specification,
 * IV.A.2.h).
 *
 * @param file the name as it is stored
 */
public record ExternalSegment(String file, long offset, long length) {
    /** Decodes the segments that hold so many bytes. */
    static List<ExternalSegment> decodeAll(AddressSpace space, ByteBuffer message, long bytes) {
        int count = message.getChar(6);
        ByteBuffer names = new LocalHeap(space, space.address(message.position(8))).bytes();
        List<ExternalSegment> segments = new ArrayList<>();
        for (long left = bytes; left > 0; ) {
            if (segments.size() == count) {
                throw new DamagedException("its external storage lacks room for " + left + " bytes");
            }
            String file = AddressSpace.text(names.position(Math.toIntExact(space.length(message))));
            space.spend(file.length());
            long offset = space.length(message);
            long room = AddressSpace.numberOrUndefined(message, space.lengthBytes());
            long length = room < 0 ? left : Math.min(left, room);
            if (offset < 0 || offset + length < 0) {
                throw new DamagedException("its external storage has the offset " + Long.toUnsignedString(offset));
            }
            segments.add(new ExternalSegment(file, offset, length));
            left -= length;
        }
        return segments;
    }
}

package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.parse.ExternalSegment;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoredBytes;

/**
 * The bytes of a dataset with external storage, which lie in plain files beside the HDF5 file. As in HDF5, what lies beyond the
 * end of such a file was never written, and reads as zeros.
 */
record ExternalBytes(FilePool pool, Hdf5File owner, List<ExternalSegment> segments, ByteOrder byteOrder)
        implements StoredBytes {
    @Override
    public void read(long offset, ByteBuffer into) {
        long skip = offset;
        for (ExternalSegment segment : segments) {
            if (into.hasRemaining() && skip < segment.length()) {
                int length = (int) Math.min(into.remaining(), segment.length() - skip);
                ByteBuffer part = into.slice(into.position(), length);
                pool.readUpTo(owner.linkedFiles().find(owner, segment.file()), segment.offset() + skip, part);
                Hdf5Checksums.zero(part);
                into.position(into.position() + length);
            }
            skip = Math.max(0, skip - segment.length());
        }
    }

    @Override
    public ByteOrder order() {
        return byteOrder;
    }
}

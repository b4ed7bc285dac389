package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jadios.core.engine.Failures;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.parse.ExternalSegment;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/**
 * The bytes of a dataset with external storage, which lie in plain files beside the HDF5 file. As in HDF5, what lies beyond the
 * end of such a file reads as zeros. Nothing tells whether it was never written or was cut off, so a warning is logged.
 */
final class ExternalBytes implements StoredBytes {
    private final FilePool pool;
    private final Hdf5File owner;
    private final List<ExternalSegment> segments;
    private final ByteOrder order;
    private final AtomicBoolean warned = new AtomicBoolean();

    ExternalBytes(FilePool pool, Hdf5File owner, List<ExternalSegment> segments, ByteOrder order) {
        this.pool = pool;
        this.owner = owner;
        this.segments = segments;
        this.order = order;
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        long skip = offset;
        for (ExternalSegment segment : segments) {
            if (into.hasRemaining() && skip < segment.length()) {
                int length = (int) Math.min(into.remaining(), segment.length() - skip);
                read(segment, skip, into.slice(into.position(), length));
                into.position(into.position() + length);
            }
            skip = Math.max(0, skip - segment.length());
        }
    }

    private void read(ExternalSegment segment, long offset, ByteBuffer into) {
        StoragePath file = owner.linkedFiles().find(owner, segment.file());
        pool.readUpTo(file, segment.offset() + offset, into);
        if (into.hasRemaining() && !warned.getAndSet(true)) {
            Failures.warn("%s has %s bytes, but %s keeps elements in it up to byte %s. The rest reads as zeros"
                    .formatted(file, pool.size(file), owner.path(), segment.offset() + segment.length()));
        }
        Hdf5Checksums.zero(into);
    }

    @Override
    public ByteOrder order() {
        return order;
    }
}

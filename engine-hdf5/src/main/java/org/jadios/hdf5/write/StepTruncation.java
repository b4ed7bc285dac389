package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.Map;
import org.jadios.hdf5.lib.SteppedFile;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.read.RootGroup;
import org.jadios.storage.OutputFile;

/**
 * Brings a file back to its first steps, such that a crash after any write leaves those readable.
 *
 * <p>The other steps are only unlinked, and not by the native library. That would shrink the root, free the names before
 * the links and cut the file before it records the new end, and it would have to walk steps that may be damaged. So
 * their room is not used again.
 */
public final class StepTruncation {
    private StepTruncation() {}

    /** Keeps some steps, which must be whole. The caller holds the lock. */
    public static void keep(RootGroup root, long count, boolean durable) {
        Hdf5File file = root.file();
        Map<Long, ByteBuffer> removal = root.removalFrom(count);
        try (OutputFile bytes = file.path().openOutput()) {
            if (root.isTruncated()) {
                bytes.write(file.recordedSize() - 1, ByteBuffer.allocate(1));
            }
            try (SteppedFile open = new SteppedFile(file.path(), file.base(), durable)) {
                open.setStepCount(count);
                if (removal.isEmpty()) {
                    // Another program has made the root a group of the newer kind, or there are none.
                    root.groupsFrom(count).forEach(open::delete);
                }
            }
            removal.forEach(bytes::write);
            if (durable) {
                bytes.sync();
            }
        }
    }
}

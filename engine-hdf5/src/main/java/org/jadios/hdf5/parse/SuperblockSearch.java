package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;

/** Finds HDF5's superblock, which starts the file or follows a user block of 512 bytes times a power of two. */
public final class SuperblockSearch {

    private SuperblockSearch() {}

    /** Returns the superblock's offset, or -1 if the file has none. */
    public static long find(FilePool pool, StoragePath file) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES);
        for (long at = 0; pool.readUpTo(file, at, bytes.clear()) == Long.BYTES; at = Math.max(512, 2 * at)) {
            if (bytes.getLong(0) == StampedSuperblock.SIGNATURE) {
                return at;
            }
        }
        return -1;
    }
}

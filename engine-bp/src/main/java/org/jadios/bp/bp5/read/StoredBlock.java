package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/**
 * Reads a block's bytes from its BP5 data file as they are stored, without verifying or decompressing them.
 *
 * @param size the number of stored bytes, which is not negative
 */
record StoredBlock(FilePool files, StoragePath file, long position, long size, ByteOrder order) implements StoredBytes {
    @Override
    public void read(long offset, ByteBuffer into) {
        files.read(file, position + offset, into);
    }
}

package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jadios.DamagedException;
import org.jadios.core.engine.Failures;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.Filter;
import org.jadios.storage.DecodedChunk;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;

/**
 * Reads one stored chunk, undoes its filters, and verifies the checksum that jadios may have stored for it.
 *
 * @param index its place in the list of chunks and in that of checksums
 * @param size its bytes after decoding
 */
record FilteredChunk(
        FilePool pool, StoragePath file, DataLayout.Chunked chunks, int index, int size, StoredArray.Checks checks)
        implements Supplier<byte[]> {
    /** A stored size up to this is believed without asking for the file's length. */
    private static final int SMALL = 1 << 20;

    @Override
    public byte[] get() {
        long offset = chunks.places()[3 * index];
        long stored = chunks.places()[3 * index + 1];
        if (stored < 0 || stored > SMALL) {
            Hdf5Data.checkInside(pool, file, offset, stored);
        }
        byte[] bytes = new byte[DecodedChunk.checkedSize(stored)];
        pool.read(file, offset, ByteBuffer.wrap(bytes));
        try {
            bytes = Filter.decode(chunks.filters(), chunks.places()[3 * index + 2], bytes, size);
        } catch (DamagedException e) {
            throw Failures.within("the chunk at offset " + offset + " of " + file + " is damaged", e);
        }
        long[] checksums = checks.checksums();
        if (checksums != null
                && Integer.toUnsignedLong(Hdf5Checksums.crc(ByteBuffer.wrap(bytes))) != checksums[index]) {
            throw Hdf5Checksums.mismatch("the chunk at offset " + offset, file);
        }
        return bytes;
    }
}

package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.storage.BufferPool;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/**
 * The bytes of a contiguous dataset or an unfiltered chunk. They are read straight into the caller's buffer, or, if
 * there are checksums, piece by piece through a buffer in which each page is verified.
 *
 * @param checksumsAt the offset of the pages' checksums, or -1 to read without them
 */
record FileBytes(FilePool pool, StoragePath file, long start, long length, long checksumsAt, ByteOrder byteOrder)
        implements StoredBytes {
    @Override
    public void read(long offset, ByteBuffer into) {
        if (checksumsAt == -1) {
            pool.read(file, start + offset, into);
            return;
        }
        ByteBuffer piece = BufferPool.take();
        try {
            for (long at = offset; into.hasRemaining(); ) {
                int skipped = (int) (at % Hdf5Checksums.PAGE);
                long wanted = Math.min(
                        BufferPool.PIECE, ReservableSpace.align((long) skipped + into.remaining(), Hdf5Checksums.PAGE));
                readPages(at - skipped, piece.clear().limit((int) Math.min(wanted, length - at + skipped)));
                int count = Math.min(piece.limit() - skipped, into.remaining());
                into.put(piece.slice(skipped, count));
                at += count;
            }
        } finally {
            BufferPool.give(piece);
        }
    }

    private void readPages(long offset, ByteBuffer piece) {
        pool.read(file, start + offset, piece);
        ByteBuffer checksums =
                ElementArray.littleEndian(new byte[(int) Hdf5Checksums.pages(piece.limit()) * Integer.BYTES]);
        pool.read(file, checksumsAt + offset / Hdf5Checksums.PAGE * Integer.BYTES, checksums);
        for (int at = 0; at < piece.limit(); at += Hdf5Checksums.PAGE) {
            if (Hdf5Checksums.ofPage(piece, at) != checksums.getInt(at / Hdf5Checksums.PAGE * Integer.BYTES)) {
                throw Hdf5Checksums.mismatch("the page at offset " + (start + offset + at), file);
            }
        }
    }

    @Override
    public int readAlignment() {
        return checksumsAt == -1 ? 1 : Hdf5Checksums.PAGE;
    }

    @Override
    public ByteOrder order() {
        return byteOrder;
    }
}

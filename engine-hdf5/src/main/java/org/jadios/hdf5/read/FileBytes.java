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
 * The bytes of a contiguous dataset or an unfiltered chunk. They are read straight into the caller's buffer, unless
 * parts of pages are wanted that can only be verified whole.
 */
record FileBytes(
        FilePool pool, StoragePath file, long start, long length, StoredArray.Checks checks, ByteOrder byteOrder)
        implements StoredBytes {
    @Override
    public void read(long offset, ByteBuffer into) {
        if (!checks.hasChecksums()) {
            pool.read(file, start + offset, into);
            return;
        }
        long end = offset + into.remaining();
        if (offset % Hdf5Checksums.PAGE == 0 && (end % Hdf5Checksums.PAGE == 0 || end == length)) {
            readPages(offset, into.slice());
            into.position(into.limit());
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
        long firstPage = offset / Hdf5Checksums.PAGE;
        long[] known = checks.checksums();
        ByteBuffer stored = ElementArray.littleEndian(
                new byte[known != null ? 0 : (int) Hdf5Checksums.pages(piece.limit()) * Integer.BYTES]);
        if (known == null) {
            pool.read(file, checks.checksumsAt() + firstPage * Integer.BYTES, stored);
        }
        for (int at = 0, page = 0; at < piece.limit(); at += Hdf5Checksums.PAGE, page++) {
            int expected = known != null ? (int) known[(int) firstPage + page] : stored.getInt(page * Integer.BYTES);
            if (Hdf5Checksums.ofPage(piece, at) != expected) {
                throw Hdf5Checksums.mismatch("the page at offset " + (start + offset + at), file);
            }
        }
    }

    @Override
    public int readAlignment() {
        return checks.hasChecksums() ? Hdf5Checksums.PAGE : 1;
    }

    @Override
    public ByteOrder order() {
        return byteOrder;
    }
}

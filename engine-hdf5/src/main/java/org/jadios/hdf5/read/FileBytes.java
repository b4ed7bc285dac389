package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DamagedException;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.storage.BufferPool;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/**
 * One run of the file, read straight into the caller's buffer, or through a piece whose pages are verified.
 *
 * @param sumsAt the offset of the pages' sums, or -1 to read without them
 */
record FileBytes(FilePool pool, StoragePath file, long start, long length, long sumsAt, ByteOrder byteOrder)
        implements StoredBytes {
    @Override
    public void read(long offset, ByteBuffer into) {
        if (sumsAt == -1) {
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
        ByteBuffer sums = ElementArray.littleEndian(new byte[(int) Hdf5Checksums.pages(piece.limit()) * Integer.BYTES]);
        pool.read(file, sumsAt + offset / Hdf5Checksums.PAGE * Integer.BYTES, sums);
        for (int at = 0; at < piece.limit(); at += Hdf5Checksums.PAGE) {
            if (Hdf5Checksums.ofPage(piece, at) != sums.getInt(at / Hdf5Checksums.PAGE * Integer.BYTES)) {
                throw wrongSum(file, "page", start + offset + at);
            }
        }
    }

    static DamagedException wrongSum(StoragePath file, String part, long offset) {
        return new DamagedException(
                "the %s at offset %s of %s differs from its checksum: it was damaged, or edited by another program"
                        .formatted(part, offset, file));
    }

    @Override
    public int readAlignment() {
        return sumsAt == -1 ? 1 : Hdf5Checksums.PAGE;
    }

    @Override
    public ByteOrder order() {
        return byteOrder;
    }
}

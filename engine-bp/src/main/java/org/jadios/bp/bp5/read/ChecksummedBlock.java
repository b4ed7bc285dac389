package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jadios.DamagedException;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.bp.bp5.record.PageChecksums;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.BufferPool;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads a block of a BP5 data file, and verifies each page against its checksum before it returns any of the page's
 * bytes.
 */
final class ChecksummedBlock implements StoredBytes {
    private static final int PAGE = PageChecksums.PAGE;
    private static final int MEMORY_PAGE = 4096;

    /** Checksums are fetched this many at a time, so that nearby reads share one system call for them. */
    private static final int BATCH = 1024;

    /** A block up to this size is read together with its checksums, in one system call. */
    private static final int SMALL = 4 * PAGE;

    private final StoredBlock block;
    private final PageChecksums checksums;
    private volatile @Nullable Batch recent;

    private record Batch(long firstPage, ByteBuffer bytes) {}

    ChecksummedBlock(StoredBlock block, PageChecksums checksums) {
        this.block = block;
        this.checksums = checksums;
    }

    @Override
    public int readAlignment() {
        return PAGE;
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        long end = offset + into.remaining();
        Objects.checkFromToIndex(offset, end, block.size());
        if (into.isDirect() && block.size() > SMALL && offset % PAGE == 0 && (end % PAGE == 0 || end == block.size())) {
            int start = into.position();
            block.read(offset, into);
            verify(offset / PAGE, into.position(start));
            return;
        }
        ByteBuffer pooled = BufferPool.take();
        try {
            // The kernel copies up to twice as fast if the bytes keep their offset within a page of memory.
            ByteBuffer pages = pooled.clear()
                    .position((int) (block.position() % MEMORY_PAGE))
                    .slice();
            for (long at = offset; at < end; at = end - into.remaining()) {
                long from = block.size() <= SMALL ? 0 : at / PAGE * PAGE;
                int length = fetch(from, end, pages.clear());
                int wanted = (int) (Math.min(end, from + length) - at);
                into.put(into.position(), pages, (int) (at - from), wanted).position(into.position() + wanted);
            }
        } finally {
            BufferPool.give(pooled);
        }
    }

    /** Fills a buffer with verified pages from an offset towards an end, and returns their length. */
    private int fetch(long from, long end, ByteBuffer pages) {
        if (block.size() <= SMALL) {
            int length = (int) block.size();
            block.read(0, pages.limit(length + (int) PageChecksums.sizeFor(length)));
            ByteBuffer stored = pages.slice(length, pages.limit() - length).order(ByteOrder.LITTLE_ENDIAN);
            check(checksums.firstDamaged(0, pages.position(0).limit(length), stored, 0));
            return length;
        }
        int length = (int) Math.min(BufferPool.PIECE, Math.min(block.size(), ReservableSpace.align(end, PAGE)) - from);
        block.read(from, pages.limit(length));
        verify(from / PAGE, pages.flip());
        return length;
    }

    /** Verifies and consumes a buffer of whole pages. */
    private void verify(long firstPage, ByteBuffer pages) {
        int end = pages.limit();
        for (long page = firstPage; pages.position() < end; page += BATCH - page % BATCH) {
            int index = (int) (page % BATCH);
            pages.limit((int) Math.min(end, pages.position() + (long) (BATCH - index) * PAGE));
            check(checksums.firstDamaged(page, pages, batch(page - index), index * PageChecksums.SUM));
        }
    }

    private ByteBuffer batch(long firstPage) {
        Batch batch = recent;
        if (batch == null || batch.firstPage != firstPage) {
            long skipped = firstPage * PageChecksums.SUM;
            byte[] bytes =
                    new byte[(int) Math.min(BATCH * PageChecksums.SUM, PageChecksums.sizeFor(block.size()) - skipped)];
            batch = new Batch(firstPage, ElementArray.littleEndian(bytes));
            block.read(block.size() + skipped, batch.bytes);
            recent = batch;
        }
        return batch.bytes;
    }

    private void check(long damagedPage) {
        if (damagedPage >= 0) {
            long offset = damagedPage * PAGE;
            throw new DamagedException("%s, offset %s: %s bytes do not match their checksum"
                    .formatted(block.file(), block.position() + offset, Math.min(PAGE, block.size() - offset)));
        }
    }
}

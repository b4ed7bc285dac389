package org.jadios.core.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;
import org.jadios.DamagedException;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.RunCopier;
import org.jadios.storage.BufferPool;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.remote.RangeReply;
import org.jspecify.annotations.Nullable;

/**
 * One thread of a {@link FetchRound}. It reads a request into its buffer, verifies the pages of each range, and copies their
 * elements into the user's memory. Memory outside the heap is read into directly where that needs no other bytes.
 */
@SuppressWarnings("ReferenceEquality") // Tables and byte orders are told apart by identity.
final class RequestReader implements AutoCloseable {
    private static final int MEMORY_PAGE = 4096;

    /**
     * On AMD's processors the kernel copies at less than half its speed if the target is ahead of the source by less than this within
     * a page of memory. That is common: large buffers begin 16 bytes into a page.
     */
    private static final int SLOW_LEAD = 32;

    /** The bytes of a complex number or a long double, which those of all other numbers divide. */
    private static final int LARGEST_NUMBER = 16;

    private final ChunkFetcher plan;
    private final FetchRound round;
    private final ByteBuffer keptChecksums;
    private final ByteBuffer pooled = BufferPool.take();
    private final CRC32C crc = new CRC32C();
    private ByteBuffer buffer = pooled;

    /** The same bytes as the buffer, whose position and limit move from page to page. */
    private ByteBuffer pages = pooled.duplicate();

    private @Nullable RunCopier copier;

    /** The chunk of the last range of this request, and how far its pages are verified. Ranges of several gets may share pages. */
    private long verifiedChunk;

    private long verifiedKey;
    private long verifiedEnd;

    /** The first cell of the row that a stream has come to, whose get a failure names. */
    private int current;

    RequestReader(ChunkFetcher plan, FetchRound round, byte[] keptChecksums) {
        this.plan = plan;
        this.round = round;
        this.keptChecksums = ElementArray.littleEndian(keptChecksums);
    }

    /** Carries out one request of either of the plan's tables. */
    void read(RangeTable table, int request) {
        int from = table.firstOf(request);
        int to = table.firstOf(request + 1);
        if (table == plan.ranges && to - from > 1 && plan.hasSlowRequests() && stream(from, to, table.endOf(request))) {
            return;
        }
        if (!read(table, from, to, table.endOf(request))) {
            // One range at a time, the failure names the variable and step whose bytes are missing.
            for (int place = from; place < to; place++) {
                read(table, place, place + 1, table.cells()[table.cellOf(place) + RangeTable.END]);
            }
        }
    }

    /** Uses the ranges of a long request one by one as they arrive. Returns false if its source does not offer that. */
    private boolean stream(int from, int to, long end) {
        long[] cells = plan.ranges.cells();
        current = plan.ranges.cellOf(from);
        RangeTable.Source source = plan.sources.get((int) cells[current + RangeTable.SOURCE]);
        long position = cells[current + RangeTable.POSITION];
        int length = Math.toIntExact(end - position);
        try {
            return length > BufferPool.PIECE + BufferPool.SPARE
                    && source.bytes().stream(position, length, body -> consume(source, from, to, body));
        } catch (RuntimeException e) {
            throw plan.planners.get((int) cells[current + RangeTable.PLANNER]).failed(e);
        }
    }

    private void consume(RangeTable.Source source, int from, int to, InputStream body) throws IOException {
        long[] cells = plan.ranges.cells();
        long longest = 0;
        for (int place = from; place < to; place++) {
            int at = plan.ranges.cellOf(place);
            longest = Math.max(longest, cells[at + RangeTable.END] - cells[at + RangeTable.POSITION]);
        }
        // Only a buffer that is larger than the pooled one is on the heap.
        byte[] window =
                bufferFor((int) Math.max(longest, pooled.capacity() + 1)).array();
        long origin = cells[plan.ranges.cellOf(from) + RangeTable.POSITION];
        long arrived = origin;
        verifiedChunk = -1;
        for (int place = from; place < to && round.awaitChecksums(); place++) {
            current = plan.ranges.cellOf(place);
            long start = cells[current + RangeTable.POSITION];
            long end = cells[current + RangeTable.END];
            if (end > arrived) {
                if (start < arrived) {
                    System.arraycopy(window, (int) (start - origin), window, 0, (int) (arrived - start));
                } else {
                    body.skipNBytes(start - arrived);
                    arrived = start;
                }
                origin = start;
                RangeReply.fill(ByteBuffer.wrap(window, (int) (arrived - origin), (int) (end - arrived)), body);
                arrived = end;
            }
            deliver(source, cells, current, origin);
        }
    }

    /** Reads some rows at once. Returns false if there are several, and some of their bytes are damaged or missing. */
    private boolean read(RangeTable table, int from, int to, long end) {
        long[] cells = table.cells();
        int at = table.cellOf(from);
        RangeTable.Source source = plan.sources.get((int) cells[at + RangeTable.SOURCE]);
        long position = cells[at + RangeTable.POSITION];
        verifiedChunk = -1;
        try {
            if (to - from == 1 && table == plan.ranges && readDirectly(source, cells, at)) {
                return true;
            }
            int length = Math.toIntExact(end - position);
            if (to - from == 1
                    && table == plan.ranges
                    && length > pooled.capacity()
                    && readsInPieces(source, targetOf(cells, at))) {
                readInPieces(source, cells, at);
                return true;
            }
            // The kernel copies fastest if the bytes keep their offset within a page of memory.
            int skipped =
                    source.isFile() && length + MEMORY_PAGE <= pooled.capacity() ? (int) (position % MEMORY_PAGE) : 0;
            long origin = position - skipped;
            try {
                source.bytes().read(position, bufferFor(skipped + length).position(skipped));
            } catch (DamagedException e) {
                if (to - from == 1) {
                    throw e;
                }
                return false;
            }
            if (table == plan.ranges && !round.awaitChecksums()) {
                return true;
            }
            for (int place = from; place < to; place++) {
                at = table.cellOf(place);
                if (table == plan.ranges) {
                    deliver(source, cells, at, origin);
                } else {
                    keepChecksums(cells, at, origin);
                }
            }
            return true;
        } catch (RuntimeException e) {
            throw plan.planners.get((int) cells[at + RangeTable.PLANNER]).failed(e);
        }
    }

    /** Returns whether contiguous ranges may be longer than a piece: if they go into a Java array, and no element straddles a page. */
    static boolean readsInPieces(RangeTable.Source source, ElementArray target) {
        return source.isFile()
                && source.pieceSize() == BufferPool.PIECE
                && !(target.memory() instanceof ByteBuffer)
                && LARGEST_NUMBER % target.elementSize() == 0;
    }

    private ElementArray targetOf(long[] cells, int at) {
        return plan.planners.get((int) cells[at + RangeTable.PLANNER]).target();
    }

    /** Reads, verifies and copies a long range a piece at a time. Any checksums of such a range were read apart. */
    private void readInPieces(RangeTable.Source source, long[] cells, int at) {
        ElementArray target = targetOf(cells, at);
        int elementSize = target.elementSize();
        StoredBytes file = source.bytes();
        RunCopier fromPooled = new RunCopier(pooled, target);
        fromPooled.aim(file.order(), target);
        long first = cells[at + ChunkFetcher.FIRST_ELEMENT];
        long end = cells[at + RangeTable.END];
        int skipped = (int) (cells[at + RangeTable.POSITION] % MEMORY_PAGE);
        for (long start = cells[at + RangeTable.POSITION]; start < end; start += BufferPool.PIECE) {
            int length = (int) Math.min(BufferPool.PIECE, end - start);
            long origin = start - skipped;
            file.read(start, pooled.limit(skipped + length).position(skipped));
            if (!round.awaitChecksums()) {
                return;
            }
            if (source.checksum() != null) {
                verifyPages(source, cells, at, pooled, origin, start, start + length);
            }
            long from = Math.max(cells[at + ChunkFetcher.FROM], (start - first) / elementSize);
            long to = Math.min(cells[at + ChunkFetcher.TO], (start + length - first) / elementSize);
            fromPooled.setOrigins(first - origin, cells[at + ChunkFetcher.TARGET]);
            fromPooled.accept(from, from, (int) (to - from));
        }
    }

    private ByteBuffer bufferFor(int length) {
        if (length > buffer.capacity()) {
            giveLargeBuffer();
            buffer = LargeBuffers.take(length + BufferPool.SPARE);
            pages = buffer.duplicate();
            copier = null;
        }
        return buffer.clear().limit(length).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void giveLargeBuffer() {
        if (buffer != pooled) {
            LargeBuffers.give(buffer);
            buffer = pooled;
        }
    }

    /** Reads a range straight into the user's buffer, if it is just the elements that are wanted, in the byte order that is wanted. */
    private boolean readDirectly(RangeTable.Source source, long[] cells, int at) {
        ElementArray target = targetOf(cells, at);
        if (!(target.memory() instanceof ByteBuffer memory)
                || !memory.isDirect()
                || memory.order() != source.bytes().order()
                || cells[at + ChunkFetcher.TARGET] < 0
                || plan.walks[at / ChunkFetcher.WIDTH] != null) {
            return false;
        }
        long position = cells[at + RangeTable.POSITION];
        long length = (cells[at + ChunkFetcher.TO] - cells[at + ChunkFetcher.FROM]) * target.elementSize();
        if (length != cells[at + RangeTable.END] - position) {
            return false;
        }
        long index = (cells[at + ChunkFetcher.TARGET] + cells[at + ChunkFetcher.FROM]) * target.elementSize();
        int lead = Math.floorMod(memory.alignmentOffset((int) index, MEMORY_PAGE) - position, MEMORY_PAGE);
        if (source.isFile() && lead > 0 && lead < SLOW_LEAD) {
            return false;
        }
        ByteBuffer into = memory.slice((int) index, (int) length).order(ByteOrder.LITTLE_ENDIAN);
        source.bytes().read(position, into);
        if (source.checksum() != null && round.awaitChecksums()) {
            verify(source, cells, at, into, position);
        }
        return true;
    }

    private void keepChecksums(long[] cells, int at, long origin) {
        long position = cells[at + RangeTable.POSITION];
        keptChecksums.put((int) cells[at + ChunkFetcher.KEPT_AT], buffer, (int) (position - origin), (int)
                (cells[at + RangeTable.END] - position));
    }

    /** Verifies and copies one range, given the position in the file of the buffer's first byte. */
    private void deliver(RangeTable.Source source, long[] cells, int at, long origin) {
        ElementArray target = targetOf(cells, at);
        if (copier == null) {
            copier = new RunCopier(buffer, target);
        }
        copier.aim(source.bytes().order(), target);
        long from = cells[at + ChunkFetcher.FROM];
        long to = cells[at + ChunkFetcher.TO];
        if (cells[at + ChunkFetcher.TARGET] < 0) {
            PageVerifier verifier = source.checksum() == null
                    ? null
                    : new PageVerifier(source, pages, origin, cells[at + ChunkFetcher.KEY], crc);
            plan.runs
                    .get((int) ~cells[at + ChunkFetcher.TARGET])
                    .deliver((int) from, (int) to, buffer, origin, verifier, copier);
            return;
        }
        if (source.checksum() != null) {
            verify(source, cells, at, pages, origin);
        }
        copier.setOrigins(cells[at + ChunkFetcher.FIRST_ELEMENT] - origin, cells[at + ChunkFetcher.TARGET]);
        BoxWalk walk = plan.walks[at / ChunkFetcher.WIDTH];
        if (walk == null) {
            copier.accept(from, from, (int) (to - from));
        } else {
            walk.forEach(from, to, copier);
        }
    }

    private void verify(RangeTable.Source source, long[] cells, int at, ByteBuffer bytes, long origin) {
        long chunk = cells[at + ChunkFetcher.CHUNK];
        long key = cells[at + ChunkFetcher.KEY];
        long position = cells[at + RangeTable.POSITION];
        long end = cells[at + ChunkFetcher.PAGES_END];
        if (chunk != verifiedChunk || key != verifiedKey) {
            verifiedChunk = chunk;
            verifiedKey = key;
            verifiedEnd = position;
        }
        if (end > verifiedEnd) {
            verifyPages(source, cells, at, bytes, origin, Math.max(position, verifiedEnd), end);
            verifiedEnd = end;
        }
    }

    /** Verifies the pages of a range that lie between two positions in the file. */
    private void verifyPages(
            RangeTable.Source source, long[] cells, int at, ByteBuffer bytes, long origin, long from, long end) {
        long position = cells[at + RangeTable.POSITION];
        int pageBits = Integer.numberOfTrailingZeros(source.alignment());
        long checksum = cells[at + ChunkFetcher.CHECKSUM];
        long index = (checksum < 0 ? ~checksum : checksum - origin) + ((from - position) >>> pageBits) * Integer.BYTES;
        new PageVerifier(source, bytes, origin, cells[at + ChunkFetcher.KEY], crc)
                .verify(
                        (int) (from - origin),
                        (int) (end - origin),
                        (from - cells[at + ChunkFetcher.CHUNK]) >>> pageBits,
                        checksum < 0 ? keptChecksums : buffer,
                        (int) index);
    }

    @Override
    public void close() {
        giveLargeBuffer();
        BufferPool.give(pooled);
    }
}

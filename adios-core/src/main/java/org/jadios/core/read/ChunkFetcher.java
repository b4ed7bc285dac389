package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.BufferPool;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.Storage;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Collects the parts of chunks that the gets of a batch need, as byte ranges of files, and has a {@link FetchRound} read them
 * in few requests. Used by one thread.
 *
 * <p>A range consists of whole pages. It is read a piece at a time, so that it is still in the processor's cache when it is copied
 * out. A chunk that must be {@linkplain DataSource#open opened} counts as a file of its own.
 */
@SuppressWarnings("IdentityHashMapUsage")
final class ChunkFetcher {
    /** The column of the end of a range's pages. Their checksums may follow in the same range. */
    static final int PAGES_END = 4;

    /** The column of the position of the range's chunk. */
    static final int CHUNK = 5;

    /** The column of {@link StoredRange#key}. */
    static final int KEY = 6;

    /** The column of the first page's checksum: its position in the file, or the complement of its index among those read apart. */
    static final int CHECKSUM = 7;

    /** The column of the position in the file of the first element of the part, which may have several ranges. */
    static final int FIRST_ELEMENT = 8;

    /** The column of that element's index in the user's memory, or of the complement of the number of a {@link BlockRun}. */
    static final int TARGET = 9;

    /** The column of the number, within the part, of the range's first element. In a run it is that of a block. */
    static final int FROM = 10;

    /** The column of the number of the element or block after its last. */
    static final int TO = 11;

    static final int WIDTH = 12;

    /** In the table of checksums that are read apart, the column of the index at which they are kept. */
    static final int KEPT_AT = 4;

    /** This many ranges are read before further ones are queued. */
    static final int MOST_RANGES = 1 << 15;

    private static final int LARGEST_PIECE = 8 << 20;
    private static final int FEWEST_LONG_RANGES = 16;
    private static final int MOST_CHECKSUM_BYTES = 4 << 20;

    /** Fewer bytes than this are read by the calling thread, which is done before a sleeping worker would wake. */
    private static final int WORTH_SHARING = 128 * 1024;

    final RangeTable ranges = new RangeTable(WIDTH);
    final RangeTable checksums = new RangeTable(KEPT_AT + 1);
    final List<RangeTable.Source> sources = new ArrayList<>();
    final List<ReadPlanner> planners = new ArrayList<>();
    final List<BlockRun> runs = new ArrayList<>();

    /** For each range, the pattern in which its part is copied, or null if that is contiguous. */
    @Nullable
    BoxWalk[] walks = {};

    private final ChunkSource chunks;
    private final Workers workers;
    private final int concurrentRequests;
    private final boolean slowRequests;
    private final long mergeGap;
    private final int filePieceSize;
    private final StoredRange located = new StoredRange();

    /** The sources by their file. One that has chunks with and without checksums counts as two. */
    private final Map<StoredBytes, RangeTable.Source> plainSources = new IdentityHashMap<>(2);

    private final Map<StoredBytes, RangeTable.Source> verifiedSources = new IdentityHashMap<>(2);

    private RangeTable.@Nullable Source source;
    private @Nullable ReadPlanner planner;
    private boolean opened;
    private int checksumBytes;
    private long bytes;
    private long weight;
    private boolean failed;

    /** Prepares to read on the given workers, unless the costs ask for more requests at a time. */
    ChunkFetcher(ChunkSource chunks, Workers workers, Storage.Costs costs) {
        this.chunks = chunks;
        this.workers = workers;
        mergeGap = costs.mergeGap();
        // A request of four times the merge gap spends a fifth of its time in waiting.
        long worthwhile = Math.min(
                4 * Math.min(mergeGap, LARGEST_PIECE),
                Math.min(LARGEST_PIECE, MemoryBudget.READS_IN_FLIGHT.bytes() / 4));
        filePieceSize = (int) Math.max(BufferPool.PIECE, Long.highestOneBit(worthwhile));
        concurrentRequests =
                (int) Math.min(costs.concurrentRequests(), MemoryBudget.READS_IN_FLIGHT.bytes() / BufferPool.PIECE);
        slowRequests = costs.requestTime().toMillis() > 0 && concurrentRequests > 1;
    }

    /** Returns how many bytes of a chunk to read at a time: a multiple of its read alignment, unless that is huge. */
    static int pieceSizeOf(StoredBytes chunk) {
        int alignment = alignmentOf(chunk);
        return Math.max(alignment, BufferPool.PIECE / alignment * alignment);
    }

    private static int alignmentOf(StoredBytes chunk) {
        return chunk.readAlignment() <= LARGEST_PIECE ? Math.max(1, chunk.readAlignment()) : 1;
    }

    /** Returns whether requests are so slow that even those for headers must not wait for each other. */
    boolean hasSlowRequests() {
        return slowRequests;
    }

    /** Returns a prefetcher with as many requests at a time as this has. */
    ChunkPrefetcher newPrefetcher() {
        return new ChunkPrefetcher(chunks, concurrentRequests);
    }

    /** Makes a chunk the one that {@link #add} refers to, if the engine can tell where it lies. */
    boolean locate(StoredVariable variable, long chunk, long size) {
        opened = false;
        return chunks.locate(variable, chunk, size, located);
    }

    /** Makes an opened chunk the one that {@link #add} refers to. */
    void use(StoredBytes chunk) {
        opened = true;
        located.set(chunk, 0);
    }

    /**
     * Queues a part of the current chunk, which is copied by the next {@link #finish} at the latest.
     *
     * @param size the chunk's number of bytes
     * @param first the number in the chunk of the part's first element
     * @param index where that element goes
     * @param walk the pattern of the copy, from those two on, or null if it is contiguous
     */
    void add(ReadPlanner of, long size, long first, long index, long elements, @Nullable BoxWalk walk) {
        int elementSize = of.target().elementSize();
        RangeTable.Source rules = source();
        int piece = walk == null ? longestRangeOf(rules, size, of.target(), elements) : pieceOf(rules, size);
        long group = walk == null
                ? elements
                : walk.groupWithin(Math.max(1, Math.max(rules.mergeGap(), rules.alignment()) / elementSize));
        for (long from = 0, to; from < elements; from = to) {
            long offset = (first + (walk == null ? from : walk.sourceOf(from))) * elementSize;
            long end = (first + elements) * elementSize;
            to = elements;
            if (walk != null || size > piece) {
                long fitting = (offset / piece + 1) * piece / elementSize - first;
                to = Math.min(
                        Math.max(from + 1, walk == null ? fitting : walk.countBefore(fitting)),
                        (from / group + 1) * group);
                end = (first + (walk == null ? to : walk.sourceOf(to - 1) + 1)) * elementSize;
            }
            int row = ranges.size();
            int at = addRange(of, size, offset, end);
            long[] cells = ranges.cells();
            cells[at + FIRST_ELEMENT] = located.position() + first * elementSize;
            cells[at + TARGET] = index;
            cells[at + FROM] = from;
            cells[at + TO] = to;
            if (row >= walks.length) {
                walks = Arrays.copyOf(walks, cells.length / WIDTH);
            }
            walks[row] = walk;
            if (row + 1 == MOST_RANGES || checksumBytes > MOST_CHECKSUM_BYTES) {
                finish();
            }
        }
        if (opened && weight > MemoryBudget.READS_IN_FLIGHT.bytes()) {
            finish();
        }
    }

    /** Queues a run that begins at the current chunk, for as long as its ranges have several blocks. Returns the first block that is left. */
    int add(ReadPlanner of, BlockRun run, int first, int limit) {
        RangeTable.Source rules = source();
        int file = rules.number();
        int page = rules.checksum() == null ? 0 : rules.alignment();
        long gap = Math.min(mergeGap, BufferPool.PIECE);
        long key = located.key();
        int number = runs.size();
        int from = first;
        while (from < limit && ranges.size() < MOST_RANGES) {
            int to = run.extend(limit, gap, page);
            if (to - from < 2) {
                break;
            }
            long position = run.positionOf(from);
            long end = run.endPosition();
            int at = ranges.add(file, position, end, numberOf(of));
            long[] cells = ranges.cells();
            cells[at + KEY] = key;
            cells[at + TARGET] = ~number;
            cells[at + FROM] = from;
            cells[at + TO] = to;
            bytes += end - position;
            from = to;
        }
        if (from > first) {
            runs.add(run);
        }
        if (ranges.size() == MOST_RANGES) {
            finish();
        }
        return from;
    }

    @SuppressWarnings("ReferenceEquality")
    private int numberOf(ReadPlanner of) {
        if (of != planner) {
            planner = of;
            planners.add(of);
        }
        return planners.size() - 1;
    }

    /** A chunk of several slow requests has short ranges, so that each can be used as soon as it has arrived. */
    private int pieceOf(RangeTable.Source rules, long size) {
        return slowRequests && rules.isFile() && size > rules.pieceSize() ? BufferPool.PIECE : rules.pieceSize();
    }

    /** A long part has ranges of several pieces, which spares a new JVM much planning and compiling. Enough remain to share among threads. */
    private int longestRangeOf(RangeTable.Source rules, long size, ElementArray target, long elements) {
        long share = Math.min(LARGEST_PIECE, Long.highestOneBit(elements * target.elementSize() / FEWEST_LONG_RANGES));
        return share > BufferPool.PIECE && !slowRequests && RequestReader.readsInPieces(rules, target)
                ? (int) share
                : pieceOf(rules, size);
    }

    /** Adds the pages that hold some bytes of the current chunk, and their checksums. Returns the index of the row's first cell. */
    private int addRange(ReadPlanner of, long size, long offset, long end) {
        RangeTable.Source rules = source();
        int get = numberOf(of);
        int page = rules.alignment();
        long firstPage = offset == 0 ? 0 : offset / page;
        long pages = (end + page - 1) / page - firstPage;
        long position = located.position() + firstPage * page;
        long pagesEnd = located.position() + Math.min(size, (firstPage + pages) * page);
        long rangeEnd = pagesEnd;
        long checksum = 0;
        if (rules.checksum() != null) {
            checksum = located.checksumsPosition() + firstPage * Integer.BYTES;
            long checksumsEnd = checksum + pages * Integer.BYTES;
            if (checksum >= pagesEnd
                    && checksum - pagesEnd <= mergeGap
                    && checksumsEnd - position <= pieceOf(rules, size) + BufferPool.SPARE / 2) {
                rangeEnd = checksumsEnd;
            } else {
                checksum = ~addChecksums(rules, checksum, checksumsEnd);
            }
        }
        bytes += rangeEnd - position;
        int at = ranges.add(rules.number(), position, rangeEnd, get);
        long[] cells = ranges.cells();
        cells[at + PAGES_END] = pagesEnd;
        cells[at + CHUNK] = located.position();
        cells[at + KEY] = located.key();
        cells[at + CHECKSUM] = checksum;
        return at;
    }

    /** Adds checksums that lie too far from their pages to be read with them, and returns the index at which they will be kept. */
    private int addChecksums(RangeTable.Source rules, long position, long end) {
        int kept = checksumBytes;
        if (!checksums.extendLast(rules.number(), position, end, planners.size() - 1, BufferPool.PIECE)) {
            int at = checksums.add(rules.number(), position, end, planners.size() - 1);
            checksums.cells()[at + KEPT_AT] = kept;
        }
        checksumBytes += (int) (end - position);
        return kept;
    }

    /** Returns the rules for the file of the current chunk. */
    @SuppressWarnings("ReferenceEquality") // This runs for every block, and most have the file of the one before.
    private RangeTable.Source source() {
        RangeTable.Source last = source;
        return last != null && last.bytes() == located.file() && last.checksum() == located.checksum()
                ? last
                : findSource();
    }

    private RangeTable.Source findSource() {
        StoredBytes file = located.file();
        StoredRange.PageChecksum checksum = located.checksum();
        Map<StoredBytes, RangeTable.Source> among = checksum == null ? plainSources : verifiedSources;
        RangeTable.Source found = among.get(file);
        if (found == null) {
            if (opened) {
                int piece = pieceSizeOf(file);
                // A gap between sub-blocks or pages would be decoded or verified for nothing.
                found = new RangeTable.Source(
                        sources.size(),
                        file,
                        false,
                        null,
                        alignmentOf(file),
                        piece,
                        piece,
                        alignmentOf(file) > 1 ? 0 : mergeGap);
                weight += file.weight();
            } else {
                found = new RangeTable.Source(
                        sources.size(),
                        file,
                        true,
                        checksum,
                        checksum == null ? 1 : checksum.pageSize(),
                        filePieceSize,
                        filePieceSize + BufferPool.SPARE / 2,
                        mergeGap);
            }
            sources.add(found);
            among.put(file, found);
        }
        source = found;
        return found;
    }

    /** Copies all that was queued. */
    void finish() {
        if (ranges.size() == 0) {
            return;
        }
        Workers threads = concurrentRequests > 0
                ? Workers.forRequests(concurrentRequests)
                : bytes < WORTH_SHARING ? Workers.NONE : workers;
        FetchRound round = new FetchRound(this, checksumBytes, threads.threads());
        failed = true;
        threads.forEach(round.threads(), round);
        failed = false;
        ranges.clear();
        checksums.clear();
        sources.clear();
        plainSources.clear();
        verifiedSources.clear();
        planners.clear();
        runs.clear();
        source = null;
        planner = null;
        checksumBytes = 0;
        bytes = 0;
        weight = 0;
    }

    /** Returns whether a fetch has failed. Its exception already names the variable and step concerned. */
    boolean hasFailed() {
        return failed;
    }

    /** Reads a range of a chunk and passes it, in the chunk's byte order, in a buffer that is valid only during the call. */
    static void withPiece(StoredBytes chunk, long offset, int length, Consumer<ByteBuffer> use) {
        ByteBuffer pooled = BufferPool.take();
        try {
            ByteBuffer buffer = length <= pooled.limit() ? pooled : ByteBuffer.allocate(length);
            chunk.read(offset, buffer.limit(length));
            use.accept(buffer.flip().order(chunk.order()));
        } finally {
            BufferPool.give(pooled);
        }
    }
}

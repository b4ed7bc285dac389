package org.jadios.core.read;

import java.util.Arrays;
import java.util.List;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.kernel.RowOrder;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * The byte ranges that a batch of gets needs, as rows of one {@code long[]}, and their grouping into requests. A request reads
 * several ranges of one file at once, with the gaps between them that cost less to read than to skip.
 */
final class RangeTable {
    /** The column of the number of the row's {@link Source}. */
    static final int SOURCE = 0;

    /** The column of the first byte. */
    static final int POSITION = 1;

    /** The column of the byte after the last. */
    static final int END = 2;

    /** The column of the number of the {@link ReadPlanner} that needs the range. Further columns are the caller's. */
    static final int PLANNER = 3;

    /**
     * A file, or an opened chunk, and the rules for its requests.
     *
     * @param number its place in the list of sources
     * @param checksum how its pages are verified, or null if the source does that itself or there are no checksums
     * @param alignment ranges begin and end a multiple of this many bytes into their chunk
     * @param pieceSize ranges are split at multiples of this, so that those of different gets coincide
     * @param requestSize the most bytes of a request for several ranges
     */
    record Source(
            int number,
            StoredBytes bytes,
            boolean isFile,
            StoredRange.@Nullable PageChecksum checksum,
            int alignment,
            int pieceSize,
            int requestSize,
            long mergeGap) {}

    private final int width;
    private long[] cells = {};
    private int size;
    private boolean sorted = true;
    private int @Nullable [] order;

    /** For each request, how many rows it and the earlier ones have, and where its bytes end. */
    private int[] requestRows = new int[2];

    private long[] requestEnds = new long[2];
    private int requests;
    private long longestRange;

    RangeTable(int width) {
        this.width = width;
    }

    int size() {
        return size;
    }

    /** Returns the rows, one after another. Adding a row may replace the array. */
    long[] cells() {
        return cells;
    }

    /** Adds a row, and returns the index of its first cell. */
    int add(int source, long position, long end, int planner) {
        int at = size * width;
        if (at == cells.length) {
            cells = Arrays.copyOf(cells, Math.max(1, 2 * size) * width);
        }
        if (at > 0
                && (source == cells[at - width + SOURCE]
                        ? position < cells[at - width + POSITION]
                        : source < cells[at - width + SOURCE])) {
            sorted = false;
        }
        cells[at + SOURCE] = source;
        cells[at + POSITION] = position;
        cells[at + END] = end;
        cells[at + PLANNER] = planner;
        longestRange = Math.max(longestRange, end - position);
        size++;
        return at;
    }

    /** Makes a range part of the last row, and returns true, if it continues that and the two have at most so many bytes. */
    boolean extendLast(int source, long position, long end, int planner, int mostBytes) {
        int at = (size - 1) * width;
        if (size == 0
                || cells[at + SOURCE] != source
                || cells[at + PLANNER] != planner
                || cells[at + END] != position
                || end - cells[at + POSITION] > mostBytes) {
            return false;
        }
        cells[at + END] = end;
        longestRange = Math.max(longestRange, end - cells[at + POSITION]);
        return true;
    }

    /** Sorts the rows by source and position, groups them into requests, and returns the number of those. */
    int merge(List<Source> sources) {
        order = sorted ? null : RowOrder.of(cells, size, width, POSITION + 1);
        for (int next = 0; next < size; ) {
            next = addRequest(next, sources);
        }
        return requests;
    }

    /** Makes a request of as many rows as are worth it, and returns the first that is left. */
    private int addRequest(int first, List<Source> sources) {
        int at = cellOf(first);
        Source source = sources.get((int) cells[at + SOURCE]);
        long limit = cells[at + POSITION] + source.requestSize;
        long end = cells[at + END];
        int next = first + 1;
        // A range of several pieces is read one piece at a time, so others cannot share its bytes.
        int most = end - cells[at + POSITION] > 2L * source.requestSize ? next : size;
        for (; next < most; next++) {
            at = cellOf(next);
            if (cells[at + SOURCE] != source.number
                    || cells[at + POSITION] - end > source.mergeGap
                    || cells[at + END] > Math.max(limit, end)) {
                break;
            }
            end = Math.max(end, cells[at + END]);
        }
        if (requests == requestRows.length) {
            requestRows = Arrays.copyOf(requestRows, 2 * requests);
            requestEnds = Arrays.copyOf(requestEnds, 2 * requests);
        }
        requestRows[requests] = next;
        requestEnds[requests++] = end;
        return next;
    }

    /** Returns the index of the first cell of the row that has the given place in the sorted order. */
    int cellOf(int place) {
        return (order == null ? place : order[place]) * width;
    }

    /** Returns the place of a request's first row in the sorted order. That of the next request ends its rows. */
    int firstOf(int request) {
        return request == 0 ? 0 : requestRows[request - 1];
    }

    /** Returns the most bytes of any row. */
    long longestRange() {
        return longestRange;
    }

    /** Returns the byte after a request's last. */
    long endOf(int request) {
        return requestEnds[request];
    }

    void clear() {
        size = 0;
        requests = 0;
        longestRange = 0;
        sorted = true;
    }
}

package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.storage.RecentChunks;
import org.jadios.storage.StoredBytes;

/**
 * The stored bytes of a dataset in row-major order, however it is divided into chunks. It serves those who read many short
 * ranges: the blocks of a local array, and virtual datasets. Decoded chunks and the pages around short ranges are cached.
 */
final class RowMajorBytes implements StoredBytes {
    /** A range shorter than this is not worth a request of its own. */
    private static final int SHORT_RANGE = 8 * 1024;

    private final Hdf5Data data;
    private final RecentChunks<Key> cache;
    private final StoredArray array;
    private final long first;
    private final ChunkGrid grid;
    private final long chunkBytes;

    /** The first dimension from which on all later ones are not divided. */
    private final int lastDivided;

    /** Names a chunk, with the page -1, or one of its pages. Arrays are compared by identity. */
    static final class Key {
        private final StoredArray array;
        private final long chunk;
        private final long page;

        private Key(StoredArray array, long chunk, long page) {
            this.array = array;
            this.chunk = chunk;
            this.page = page;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean equals(Object other) {
            return other instanceof Key key && key.array == array && key.chunk == chunk && key.page == page;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(array) + 31 * Long.hashCode(chunk * 1021 + page);
        }
    }

    /** Presents the dataset from one of its bytes on. */
    RowMajorBytes(Hdf5Data data, RecentChunks<Key> cache, StoredArray array, long first) {
        this.data = data;
        this.cache = cache;
        this.array = array;
        this.first = first;
        grid = array.grid();
        chunkBytes = grid.size() * array.size();
        int d = grid.extents().length - 1;
        while (d > 0 && grid.chunkShape()[d] == grid.extents()[d]) {
            d--;
        }
        lastDivided = d;
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        long[] extents = grid.extents();
        long[] shape = grid.chunkShape();
        for (long at = first + offset; into.hasRemaining(); ) {
            // The bytes of one index of the last divided dimension follow each other in both orders.
            long rowBytes = array.size();
            for (int d = extents.length - 1; d > lastDivided; d--) {
                rowBytes *= extents[d];
            }
            long rest = at / rowBytes;
            long inChunk = at % rowBytes;
            long run = rowBytes - inChunk;
            long number = 0;
            long stride = rowBytes;
            long chunks = 1;
            for (int d = lastDivided; d >= 0; d--) {
                long index = rest % extents[d];
                if (d == lastDivided) {
                    run += (Math.min(shape[d] - index % shape[d], extents[d] - index) - 1) * rowBytes;
                }
                inChunk += index % shape[d] * stride;
                number += index / shape[d] * chunks;
                rest /= extents[d];
                stride *= shape[d];
                chunks *= grid.along(d);
            }
            at += readFromChunk(number, inChunk, (int) Math.min(run, into.remaining()), into);
        }
    }

    /** Reads up to so many bytes, and returns how many. */
    private int readFromChunk(long number, long offset, int most, ByteBuffer into) {
        long page = offset / Hdf5Checksums.PAGE;
        long start = page * Hdf5Checksums.PAGE;
        StoredBytes bytes = most < SHORT_RANGE ? cache.find(new Key(array, number, page)) : null;
        if (bytes == null) {
            StoredBytes chunk = chunk(number);
            if (most >= SHORT_RANGE || chunk.weight() > 0 || chunk instanceof FillBytes) {
                return copy(chunk, offset, most, into);
            }
            byte[] content = new byte[(int) Math.min(Hdf5Checksums.PAGE, chunkBytes - start)];
            chunk.read(start, ByteBuffer.wrap(content));
            bytes = cache.add(new Key(array, number, page), new Page(content));
        }
        return copy(bytes, offset - start, (int) Math.min(most, start + Hdf5Checksums.PAGE - offset), into);
    }

    private StoredBytes chunk(long number) {
        Key key = new Key(array, number, -1);
        StoredBytes chunk = cache.find(key);
        if (chunk != null) {
            return chunk;
        }
        chunk = data.storedChunk(array, number);
        // Opening a contiguous dataset is what notices that it was overwritten.
        return array.checks().checksumsAt() == -1 ? cache.add(key, chunk) : chunk;
    }

    private static int copy(StoredBytes bytes, long offset, int length, ByteBuffer into) {
        bytes.read(offset, into.slice(into.position(), length));
        into.position(into.position() + length);
        return length;
    }

    @Override
    public ByteOrder order() {
        return array.order();
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Page(byte[] content) implements StoredBytes {
        @Override
        public void read(long offset, ByteBuffer into) {
            into.put(content, (int) offset, into.remaining());
        }

        @Override
        public long weight() {
            return content.length;
        }
    }
}

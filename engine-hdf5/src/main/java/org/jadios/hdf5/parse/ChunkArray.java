package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;

import java.nio.ByteBuffer;
import org.jadios.DamagedException;
import org.jadios.core.kernel.ChunkGrid;

/**
 * An index of chunks that is an array with an entry for every chunk that the dataset can ever have. The entries are in row-major
 * order over the largest extents, except that an unlimited dimension counts as the first.
 *
 * <pre>
 * entry = address, [stored size, u32 skipped filters]
 * </pre>
 */
abstract class ChunkArray implements Hdf5ChunkIndex.Structure {
    final long chunkBytes;

    /** The dimensions from the slowest to the fastest, and how many entries apart two neighbours along each are. */
    private final int[] order;

    private final long[] strides;
    private final IndexNodeCache<ByteBuffer> cache = new IndexNodeCache<>();

    ChunkArray(ChunkGrid largest, long chunkBytes) {
        this.chunkBytes = chunkBytes;
        int ndim = largest.extents().length;
        int slowest = 0;
        for (int d = 0; d < ndim; d++) {
            slowest = largest.extents()[d] < 0 ? d : slowest;
        }
        order = new int[ndim];
        strides = new long[ndim];
        long stride = 1;
        for (int i = ndim - 1; i >= 0; i--) {
            order[i] = i == 0 ? slowest : i <= slowest ? i - 1 : i;
            strides[i] = stride;
            if (i > 0 && largest.extents()[order[i]] < 0) {
                throw new DamagedException("it is an array, which cannot serve two unlimited dimensions");
            }
            stride = i == 0 ? stride : Math.multiplyExact(stride, largest.along(order[i]));
        }
    }

    /** Opens the array that a layout names, for a grid over the dataset's largest extents. */
    static Hdf5ChunkIndex.Structure open(AddressSpace space, LayoutMessage layout, ChunkGrid largest, long chunkBytes) {
        return switch (layout.indexType) {
            case LayoutMessage.FIXED_ARRAY -> new FixedChunkArray(space, layout.address, largest, chunkBytes);
            case LayoutMessage.EXTENSIBLE_ARRAY -> new ExtensibleChunkArray(space, layout.address, largest, chunkBytes);
            default -> new Implicit(layout.address, largest, chunkBytes);
        };
    }

    /** Returns the width of the stored size in an entry of a given length, or 0 if chunks have no filters. */
    static int sizeBytes(AddressSpace space, int entryBytes) {
        int rest = entryBytes - space.addressBytes();
        if (rest != 0 && (rest <= 4 || rest > 4 + 32)) {
            throw new DamagedException("its entries have " + entryBytes + " bytes");
        }
        return Math.max(0, rest - 4);
    }

    @Override
    public final void search(ChunkQuery query) {
        if (order[0] == 0 || query.first == query.last) {
            search(query, entryOf(query.first), Math.addExact(entryOf(query.last), 1));
        } else {
            search(query, 0, Long.MAX_VALUE);
        }
    }

    /** Adds the stored chunks of the entries from {@code from} to {@code to - 1}. */
    abstract void search(ChunkQuery query, long from, long to);

    private long entryOf(long[] position) {
        long entry = 0;
        for (int i = 0; i < order.length; i++) {
            entry = Math.addExact(entry, Math.multiplyExact(position[order[i]], strides[i]));
        }
        return entry;
    }

    final void add(ChunkQuery query, long entry, long address, long size, long filterMask) {
        long[] position = new long[order.length];
        long rest = entry;
        for (int i = 0; i < order.length; i++) {
            position[order[i]] = rest / strides[i];
            rest %= strides[i];
        }
        query.add(position, address, size, filterMask);
    }

    /** Returns a part of the array, verified against its checksum. */
    final ByteBuffer block(AddressSpace space, long address, long length, String signature) {
        ByteBuffer bytes = cache.find(space, address);
        return bytes != null ? bytes : cache.add(address, space.checksummed(address, length, signature), (int) length);
    }

    /** Stored entries that follow each other: the number of the first, how many there are, and the length of each. */
    record Entries(long first, long count, int entryBytes) {
        long bytes() {
            return Math.multiplyExact(count, entryBytes);
        }
    }

    /** Adds the wanted ones among the entries that start at an offset of a block. */
    final void addEntries(ChunkQuery query, ByteBuffer block, long at, Entries entries, long from, long to) {
        int sizeBytes = sizeBytes(query.space, entries.entryBytes);
        long end = Math.min(to - entries.first, entries.count);
        for (long i = Math.max(0, from - entries.first); i < end; i++) {
            long address = query.space.address(block.position(Math.toIntExact(at + i * entries.entryBytes)));
            if (address != -1) {
                long size = sizeBytes == 0 ? chunkBytes : number(block, sizeBytes);
                add(query, entries.first + i, address, size, sizeBytes == 0 ? 0 : number(block, 4));
            }
        }
    }

    /**
     * A long run of entries, stored in parts that each have a checksum and are written only when needed. HDF5 calls them pages.
     *
     * @param bitmap has a bit for each page that was written, from {@code firstBit} on, the most significant of a byte first
     */
    record Pages(long address, long entriesPerPage, ByteBuffer bitmap, long firstBit) {}

    /** Adds the wanted ones among entries that are stored in pages. */
    final void addPages(ChunkQuery query, Pages pages, Entries entries, long from, long to) {
        long size = pages.entriesPerPage;
        long end = Math.min(to - entries.first, entries.count);
        query.space.spend(Math.max(0, end - Math.max(0, from - entries.first)) / size / Byte.SIZE);
        for (long page = Math.max(0, from - entries.first) / size; page * size < end; page++) {
            long bit = pages.firstBit + page;
            if ((pages.bitmap.get(Math.toIntExact(bit / Byte.SIZE)) & (0x80 >> (bit % Byte.SIZE))) != 0) {
                Entries part = new Entries(
                        entries.first + page * size, Math.min(size, entries.count - page * size), entries.entryBytes);
                long address = pages.address + page * (size * entries.entryBytes + Integer.BYTES);
                addEntries(query, block(query.space, address, part.bytes() + Integer.BYTES, ""), 0, part, from, to);
            }
        }
    }

    /** No entries are stored: all chunks exist, have no filters, and lie one after another. */
    private static final class Implicit extends ChunkArray {
        private final long address;

        Implicit(long address, ChunkGrid largest, long chunkBytes) {
            super(largest, chunkBytes);
            this.address = address;
        }

        @Override
        void search(ChunkQuery query, long from, long to) {
            Hdf5File file = query.space.file();
            if (!file.holds(file.base() + address, Math.multiplyExact(to, chunkBytes))) {
                throw new DamagedException("its chunks pass the end of the file");
            }
            for (long entry = from; entry < to; entry++) {
                add(query, entry, address + entry * chunkBytes, chunkBytes, 0);
            }
        }
    }
}

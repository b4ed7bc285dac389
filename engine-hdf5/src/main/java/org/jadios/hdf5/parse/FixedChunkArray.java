package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import org.jadios.DamagedException;
import org.jadios.core.kernel.ChunkGrid;

/**
 * The index of chunks of a dataset without an unlimited dimension: a fixed array (HDF5 File Format Specification, VII.C).
 *
 * <pre>
 * header     = "FAHD", u8 version, u8 client, u8 entry bytes, u8 log2 of a page's entries, entries, data block's address, checksum
 * data block = "FADB", u8 version, u8 client, header's address, the entries or else a bitmap of pages, checksum, [pages]
 * </pre>
 */
final class FixedChunkArray extends ChunkArray {
    private final Entries entries;
    private final long entriesPerPage;
    private final long dataBlock;

    FixedChunkArray(AddressSpace space, long address, ChunkGrid largest, long chunkBytes) {
        super(largest, chunkBytes);
        ByteBuffer header = space.checksummed(address, 12L + space.lengthBytes() + space.addressBytes(), "FAHD");
        entriesPerPage = 1L << Math.min(header.get(7) & 0xff, 48);
        entries = new Entries(0, space.length(header.position(8)), header.get(6) & 0xff);
        dataBlock = space.address(header);
    }

    @Override
    void search(ChunkQuery query, long from, long to) {
        if (to > entries.count()) {
            throw new DamagedException("it has " + entries.count() + " entries, fewer than the extents need");
        } else if (dataBlock == -1) {
            return;
        }
        int prefix = 6 + query.space.addressBytes();
        boolean paged = entries.count() > entriesPerPage;
        long content = paged ? (entries.count() - 1) / entriesPerPage / Byte.SIZE + 1 : entries.bytes();
        long length = prefix + content + Integer.BYTES;
        ByteBuffer bytes = block(query.space, dataBlock, length, "FADB");
        if (paged) {
            addPages(query, new Pages(dataBlock + length, entriesPerPage, bytes, 8L * prefix), entries, from, to);
        } else {
            addEntries(query, bytes, prefix, entries, from, to);
        }
    }
}

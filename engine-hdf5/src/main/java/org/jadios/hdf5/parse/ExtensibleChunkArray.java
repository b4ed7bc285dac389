package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.core.kernel.ChunkGrid;

/**
 * The index of chunks of a dataset with one unlimited dimension: an extensible array (HDF5 File Format Specification, VII.D).
 *
 * <p>The first few entries lie in the index block. The others lie in data blocks, which come in groups: from one group to the
 * next, the size of the blocks and their number double in turn. The index block has the addresses of the first groups' data
 * blocks. For each later group it has the address of a secondary block, which has those.
 *
 * <pre>
 * prefix          = signature, u8 version, u8 client, header's address
 * index block     = prefix "EAIB", entries, addresses of data blocks, addresses of secondary blocks, checksum
 * secondary block = prefix "EASB", first entry's number, [bitmap of pages], addresses of data blocks, checksum
 * data block      = prefix "EADB", first entry's number, [entries], checksum, [pages]
 * </pre>
 */
final class ExtensibleChunkArray extends ChunkArray {
    private static final int MAX_INDEX_BITS = 48;

    private final int entryBytes;
    private final int numberBytes;
    private final Entries inIndexBlock;
    private final int smallestDataBlock;
    private final long entriesPerPage;
    private final int groups;
    private final int directGroups;
    private final int directDataBlocks;
    private final long indexBlock;
    private final int prefix;
    private final int addressBytes;

    ExtensibleChunkArray(AddressSpace space, long address, ChunkGrid largest, long chunkBytes) {
        super(largest, chunkBytes);
        addressBytes = space.addressBytes();
        prefix = 6 + addressBytes;
        int statistics = 6 * space.lengthBytes();
        ByteBuffer header = space.checksummed(address, 16L + statistics + addressBytes, "EAHD");
        entryBytes = header.get(6) & 0xff;
        int indexBits = header.get(7) & 0xff;
        inIndexBlock = new Entries(0, header.get(8) & 0xff, entryBytes);
        smallestDataBlock = header.get(9) & 0xff;
        int smallestSecondaryBlock = header.get(10) & 0xff;
        entriesPerPage = 1L << Math.min(header.get(11) & 0xff, MAX_INDEX_BITS);
        indexBlock = space.address(header.position(12 + statistics));
        numberBytes = (indexBits + 7) / 8;
        groups = 1 + indexBits - Integer.numberOfTrailingZeros(smallestDataBlock);
        directGroups = 2 * Integer.numberOfTrailingZeros(smallestSecondaryBlock);
        directDataBlocks = 2 * (smallestSecondaryBlock - 1);
        if (Integer.bitCount(smallestDataBlock) != 1
                || Integer.bitCount(smallestSecondaryBlock) != 1
                || groups < directGroups) {
            throw new DamagedException("the array at address " + address + " has impossible sizes");
        } else if (indexBits > MAX_INDEX_BITS || (long) smallestDataBlock * smallestSecondaryBlock > entriesPerPage) {
            throw new UnsupportedException("the array at address " + address + " has sizes that HDF5 never chooses");
        }
    }

    @Override
    void search(ChunkQuery query, long from, long to) {
        if (indexBlock == -1) {
            return;
        }
        AddressSpace space = query.space;
        int addressesAt = prefix + (int) inIndexBlock.bytes();
        long length = addressesAt + (long) (directDataBlocks + groups - directGroups) * addressBytes + Integer.BYTES;
        ByteBuffer index = block(space, indexBlock, length, "EAIB");
        addEntries(query, index, prefix, inIndexBlock, from, to);
        long first = inIndexBlock.count();
        for (int group = 0; group < groups && first < to; group++) {
            int blocks = 1 << (group / 2);
            Entries firstBlock = new Entries(first, (long) smallestDataBlock << ((group + 1) / 2), entryBytes);
            first += blocks * firstBlock.count();
            if (first > from && group < directGroups) {
                searchGroup(query, index, addressesAt, blocks, firstBlock, from, to);
            } else if (first > from) {
                long secondary = space.address(index.position(addressesAt));
                if (secondary != -1) {
                    long at = prefix + numberBytes + blocks * ((pagesOf(firstBlock) + 7) / 8);
                    ByteBuffer bytes = block(space, secondary, at + (long) blocks * addressBytes + 4, "EASB");
                    searchGroup(query, bytes, (int) at, blocks, firstBlock, from, to);
                }
            }
            addressesAt += (group < directGroups ? blocks : 1) * addressBytes;
        }
    }

    private long pagesOf(Entries dataBlock) {
        return dataBlock.count() > entriesPerPage ? dataBlock.count() / entriesPerPage : 0;
    }

    /** Searches the data blocks whose addresses start at an offset of the index block or of a secondary block. */
    private void searchGroup(
            ChunkQuery query, ByteBuffer parent, int addressesAt, int blocks, Entries firstBlock, long from, long to) {
        long size = firstBlock.count();
        long pages = pagesOf(firstBlock);
        int start = prefix + numberBytes;
        for (long i = Math.max(0, from - firstBlock.first()) / size; i < blocks; i++) {
            Entries entries = new Entries(firstBlock.first() + i * size, size, entryBytes);
            if (entries.first() >= to) {
                return;
            }
            long address = query.space.address(parent.position(addressesAt + (int) i * addressBytes));
            if (address != -1 && pages > 0) {
                Pages stored = new Pages(address + start + 4, entriesPerPage, parent, 8L * start + i * pages);
                addPages(query, stored, entries, from, to);
            } else if (address != -1) {
                ByteBuffer bytes = block(query.space, address, start + entries.bytes() + 4, "EADB");
                addEntries(query, bytes, start, entries, from, to);
            }
        }
    }
}

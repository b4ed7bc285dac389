package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.bytesFor;
import static org.jadios.hdf5.parse.AddressSpace.number;
import static org.jadios.hdf5.parse.AddressSpace.skip;
import static org.jadios.hdf5.parse.AddressSpace.take;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jadios.DamagedException;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.Lookup3;

/**
 * Reads header messages from a fractal heap, where HDF5 keeps the links or attributes of an object that has many, and the
 * messages that objects share (HDF5 File Format Specification, III.G).
 *
 * <p>The heap's space is a table of blocks, whose rows double in size from the third on. A row of large blocks holds indirect
 * blocks, each a smaller such table. A tiny message lies in its ID, and a huge one outside the table.
 */
final class FractalHeap {
    private static final int MANAGED = 0;
    private static final int HUGE = 1;
    private static final int TINY = 2;

    private final AddressSpace space;
    private final int idLength;
    private final boolean blocksHaveChecksums;
    private final long hugeTree;
    private final int width;
    private final long firstBlockSize;
    private final long maxDirectSize;
    private final int offsetBytes;
    private final int lengthBytes;
    private final int rootRows;
    private final List<Filter> filters;
    private final Block root;
    private final Map<Long, ByteBuffer> blocks = new HashMap<>();
    private final Map<Long, ByteBuffer> hugeRecords = new HashMap<>();

    /** Where a block or a huge message is. The stored size and the mask of skipped filters apply in a filtered heap. */
    private record Block(long address, long storedSize, long filterMask) {}

    FractalHeap(AddressSpace space, long address) {
        this.space = space;
        int addresses = space.addressBytes();
        int lengths = space.lengthBytes();
        int pipelineBytes = space.withSignature(address, 9, "FRHP").getChar(7);
        long size = 26 + 12L * lengths + 3L * addresses + (pipelineBytes == 0 ? 0 : lengths + 4 + pipelineBytes);
        ByteBuffer header = space.checksummed(address, size, "FRHP");
        idLength = header.getChar(5);
        blocksHaveChecksums = (header.get(9) & 2) != 0;
        long maxManaged = number(header.position(10), 4);
        skip(header, lengths);
        hugeTree = space.address(header);
        skip(header, 9 * lengths + addresses);
        width = header.getChar();
        firstBlockSize = space.length(header);
        // HDF5's usual size, 64 KiB, is stored as 0 in a length of 2 bytes.
        long storedDirectSize = space.length(header);
        maxDirectSize = storedDirectSize == 0 && lengths == 2 ? 1 << 16 : storedDirectSize;
        if (Integer.bitCount(width) != 1 || firstBlockSize <= 0 || maxDirectSize < firstBlockSize) {
            throw new DamagedException("the heap at address " + address + " has impossible sizes");
        }
        offsetBytes = (header.getChar() + 7) / 8;
        lengthBytes = Math.min(bytesFor(maxDirectSize - 1), bytesFor(maxManaged));
        skip(header, 2);
        long rootAddress = space.address(header);
        rootRows = header.getChar();
        root = pipelineBytes == 0
                ? new Block(rootAddress, 0, 0)
                : new Block(rootAddress, space.length(header), number(header, 4));
        filters = pipelineBytes == 0 ? List.of() : FilterPipeline.decode(header).filters();
    }

    int idLength() {
        return idLength;
    }

    /** Returns the message that has an ID. Its address is -1 if its bytes do not lie in the file as they are. */
    ObjectHeader.Message message(ByteBuffer id, int type) {
        int flags = id.get() & 0xff;
        return switch (flags >> 4) {
            case MANAGED -> managed(number(id, offsetBytes), number(id, lengthBytes), type);
            case HUGE -> huge(id, type);
            case TINY -> new ObjectHeader.Message(type, 0, -1, take(id, (flags & 15) + 1));
            default -> throw new DamagedException("a heap ID has the flags " + flags);
        };
    }

    private ObjectHeader.Message managed(long offset, long length, int type) {
        Block block = root;
        long size = firstBlockSize;
        long rest = offset;
        for (int rows = rootRows; rows > 0; rows = size <= maxDirectSize ? 0 : rowsOf(size)) {
            size = firstBlockSize;
            int row = 0;
            for (; rest / size >= width; row++) {
                rest -= size * width;
                size = row == 0 ? size : Math.multiplyExact(size, 2);
            }
            if (row >= rows) {
                throw new DamagedException("a heap ID has the offset " + offset + ", beyond its heap");
            }
            block = child(block.address, rows, row * width + (int) (rest / size));
            rest %= size;
        }
        ByteBuffer content = take(direct(block, size).position(Math.toIntExact(rest)), length);
        return new ObjectHeader.Message(type, 0, filters.isEmpty() ? block.address + rest : -1, content);
    }

    /** Returns the number of rows of a table whose blocks add up to a size. */
    private int rowsOf(long size) {
        return Long.SIZE - Long.numberOfLeadingZeros(size / firstBlockSize / width);
    }

    private Block child(long indirect, int rows, int index) {
        int addresses = space.addressBytes();
        int directRows = 1 + Long.SIZE - Long.numberOfLeadingZeros(maxDirectSize / firstBlockSize);
        long directEntries = (long) Math.min(rows, directRows) * width;
        long filterBytes = filters.isEmpty() ? 0 : space.lengthBytes() + 4;
        long first = 5L + addresses + offsetBytes;
        ByteBuffer bytes = blocks.get(indirect);
        if (bytes == null) {
            long size = first + (long) rows * width * addresses + directEntries * filterBytes + Integer.BYTES;
            bytes = space.checksummed(indirect, size, "FHIB");
            blocks.put(indirect, bytes);
        }
        bytes.position(
                Math.toIntExact(first + (long) index * addresses + Math.min(index, directEntries) * filterBytes));
        return index < directEntries ? place(bytes) : new Block(space.address(bytes), 0, 0);
    }

    private Block place(ByteBuffer entry) {
        return filters.isEmpty()
                ? new Block(space.address(entry), 0, 0)
                : new Block(space.address(entry), space.length(entry), number(entry, 4));
    }

    private ByteBuffer direct(Block block, long size) {
        ByteBuffer bytes = blocks.get(block.address);
        if (bytes == null) {
            bytes = read(block, size);
            AddressSpace.checkSignature(bytes, block.address, "FHDB");
            if (blocksHaveChecksums) {
                int at = 5 + space.addressBytes() + offsetBytes;
                int stored = bytes.getInt(at);
                if (Lookup3.of(bytes.putInt(at, 0).rewind()) != stored) {
                    throw new DamagedException(
                            "the heap block at address " + block.address + " differs from its checksum");
                }
            }
            blocks.put(block.address, bytes);
        }
        return bytes;
    }

    private ByteBuffer read(Block block, long size) {
        if (filters.isEmpty()) {
            return space.map(block.address, size);
        }
        byte[] stored = space.map(block.address, block.storedSize).array();
        space.admitDecoded(size);
        return ElementArray.littleEndian(Filter.decode(filters, block.filterMask, stored, (int) size));
    }

    private ObjectHeader.Message huge(ByteBuffer id, int type) {
        // An ID with enough room says where the message is. Any other is the key of a record that does.
        int placeBytes = space.addressBytes() + space.lengthBytes() + (filters.isEmpty() ? 0 : 4 + space.lengthBytes());
        ByteBuffer where = id;
        if (id.remaining() < placeBytes) {
            if (hugeRecords.isEmpty()) {
                for (ByteBuffer huge : BTreeV2.records(space, hugeTree)) {
                    hugeRecords.put(space.length(huge.position(placeBytes)), huge);
                }
            }
            ByteBuffer found = hugeRecords.get(number(id, Math.min(id.remaining(), Long.BYTES)));
            if (found == null) {
                throw new DamagedException("a large message is missing from its heap");
            }
            where = found.duplicate().order(ByteOrder.LITTLE_ENDIAN).rewind();
        }
        Block block = place(where);
        return new ObjectHeader.Message(
                type, 0, filters.isEmpty() ? block.address : -1, read(block, space.length(where)));
    }
}

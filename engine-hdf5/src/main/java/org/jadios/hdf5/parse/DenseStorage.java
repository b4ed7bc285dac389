package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;
import static org.jadios.hdf5.parse.AddressSpace.skip;
import static org.jadios.hdf5.parse.AddressSpace.take;

import io.jhdf.checksum.ChecksumUtils;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jadios.DamagedException;
import org.jadios.hdf5.layout.HeaderMessage;

/**
 * Reads the links or attributes of an object that has too many for its header. They are then messages in a fractal
 * heap, listed by a version 2 B-tree (HDF5 File Format Specification, III.G and III.A.2). jhdf's own classes cannot
 * read more than 256 KiB of them, or more than one large one.
 */
final class DenseStorage {
    private static final int NODE_OVERHEAD = 10;

    private final AddressSpace space;
    private final int idLength;
    private final long hugeTree;
    private final int width;
    private final long firstBlockSize;
    private final long maxDirectSize;
    private final int offsetBytes;
    private final int lengthBytes;
    private final long rootBlock;
    private final Map<Long, ByteBuffer> hugeObjects = new HashMap<>();
    private final boolean rootIsDirect;
    private final boolean blocksHaveChecksums;
    private final Set<Long> verifiedBlocks = new HashSet<>();

    private DenseStorage(AddressSpace space, long address) {
        this.space = space;
        int offsets = space.getSizeOfOffsets();
        int lengths = space.getSizeOfLengths();
        ByteBuffer header =
                ObjectHeader.withoutChecksum(space.withSignature(address, 26 + 12L * lengths + 3L * offsets, "FRHP"));
        idLength = (int) number(header.position(5), 2);
        blocksHaveChecksums = (header.get(9) & 2) != 0;
        long maxManaged = number(header.position(10), 4);
        skip(header, lengths);
        hugeTree = space.address(header);
        skip(header, 9 * lengths + offsets);
        width = (int) number(header, 2);
        firstBlockSize = space.length(header);
        maxDirectSize = space.length(header);
        offsetBytes = (int) (number(header, 2) + 7) / 8;
        lengthBytes = Math.min(bytesFor(maxDirectSize - 1), bytesFor(maxManaged));
        skip(header, 2);
        rootBlock = space.address(header);
        rootIsDirect = number(header, 2) == 0;
    }

    /** Returns the messages that a link info or attribute info message leads to, from its heap's address on. */
    static List<ObjectHeader.Message> messages(AddressSpace space, ByteBuffer info, int type) {
        long heapAddress = space.address(info);
        if (heapAddress == -1) {
            return List.of();
        }
        DenseStorage heap = new DenseStorage(space, heapAddress);
        List<ObjectHeader.Message> messages = new ArrayList<>();
        for (ByteBuffer entry : records(space, space.address(info))) {
            // A link's record is a hash and an ID; an attribute's an ID and then the message's flags.
            ByteBuffer id = take(entry.position(type == HeaderMessage.LINK ? 4 : 0), heap.idLength);
            boolean shared = type == HeaderMessage.ATTRIBUTE && (entry.get() & 2) != 0;
            messages.add(
                    shared
                            ? new ObjectHeader.Message(type, ObjectHeader.Message.SHARED, -1, id)
                            : heap.object(id, type));
        }
        return messages;
    }

    private ObjectHeader.Message object(ByteBuffer id, int type) {
        int flags = id.get();
        long address;
        long length;
        switch (flags >> 4) {
            case 0 -> {
                long offset = number(id, offsetBytes);
                address = rootIsDirect ? verified(rootBlock, firstBlockSize) + offset : locate(rootBlock, offset);
                length = number(id, lengthBytes);
            }
            case 1 -> {
                if (hugeObjects.isEmpty()) {
                    int key = space.getSizeOfOffsets() + space.getSizeOfLengths();
                    records(space, hugeTree).forEach(huge -> hugeObjects.put(space.length(huge.position(key)), huge));
                }
                ByteBuffer huge = hugeObjects.get(number(id, Math.min(id.remaining(), Long.BYTES)));
                address = space.address(Objects.requireNonNull(huge, "a large message is missing")
                        .rewind());
                length = space.length(huge);
            }
            default -> throw new DamagedException("a heap ID has the flags " + flags);
        }
        return new ObjectHeader.Message(type, 0, address, space.map(address, length));
    }

    /** Returns the address of a direct block, after comparing the block with its checksum once. */
    private long verified(long block, long size) {
        if (blocksHaveChecksums && verifiedBlocks.add(block)) {
            ByteBuffer bytes = space.withSignature(block, size, "FHDB");
            int at = 5 + space.getSizeOfOffsets() + offsetBytes;
            int stored = bytes.getInt(at);
            if (ChecksumUtils.checksum(bytes.putInt(at, 0).rewind()) != stored) {
                throw new DamagedException("the heap block at address " + block + " differs from its checksum");
            }
        }
        return block;
    }

    /** Returns the address of an offset within an indirect block, whose rows of children double in size. */
    private long locate(long block, long offset) {
        long rest = offset;
        long size = firstBlockSize;
        long child = 0;
        for (int row = 0; rest / size >= width; row++) {
            rest -= size * width;
            child += width;
            size = row == 0 ? size : Math.multiplyExact(size, 2);
        }
        int offsets = space.getSizeOfOffsets();
        long entry = block + 5 + offsets + offsetBytes + (child + rest / size) * offsets;
        long address = space.address(space.map(entry, offsets));
        return size <= maxDirectSize ? verified(address, size) + rest % size : locate(address, rest % size);
    }

    private static List<ByteBuffer> records(AddressSpace space, long address) {
        int offsets = space.getSizeOfOffsets();
        ByteBuffer header = ObjectHeader.withoutChecksum(
                space.withSignature(address, 22L + offsets + space.getSizeOfLengths(), "BTHD"));
        long nodeSize = number(header.position(6), 4);
        int recordSize = (int) number(header, 2);
        int depth = (int) number(header, 2);
        long root = space.address(header.position(16));
        // A pointer to a child has its address, its own records and, above depth 1, the records beneath it.
        long beneath = (nodeSize - NODE_OVERHEAD) / recordSize;
        int countBytes = bytesFor(beneath);
        int[] pointerSizes = new int[depth + 1];
        for (int level = 1; level <= depth; level++) {
            pointerSizes[level] = offsets + countBytes + (level > 1 ? bytesFor(beneath) : 0);
            long most = (nodeSize - NODE_OVERHEAD - pointerSizes[level]) / (recordSize + pointerSizes[level]);
            beneath = (most + 1) * beneath + most;
        }
        record Node(long address, long records, int level) {}
        Deque<Node> nodes =
                new ArrayDeque<>(root == -1 ? List.of() : List.of(new Node(root, number(header, 2), depth)));
        List<ByteBuffer> records = new ArrayList<>();
        while (!nodes.isEmpty()) {
            Node node = nodes.remove();
            long length = NODE_OVERHEAD + node.records * recordSize + (node.records + 1) * pointerSizes[node.level];
            ByteBuffer bytes = ObjectHeader.withoutChecksum(
                    space.withSignature(node.address, length, node.level == 0 ? "BTLF" : "BTIN"));
            bytes.position(6);
            for (int i = 0; i < node.records; i++) {
                records.add(take(bytes, recordSize));
            }
            while (bytes.hasRemaining()) {
                ByteBuffer pointer = take(bytes, pointerSizes[node.level]);
                nodes.add(new Node(space.address(pointer), number(pointer, countBytes), node.level - 1));
            }
        }
        return records;
    }

    private static int bytesFor(long value) {
        return (63 - Long.numberOfLeadingZeros(value)) / 8 + 1;
    }
}

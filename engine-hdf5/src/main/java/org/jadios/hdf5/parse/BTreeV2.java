package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.bytesFor;
import static org.jadios.hdf5.parse.AddressSpace.number;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jadios.DamagedException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the nodes of a version 2 B-tree, a sorted list of records of one size (HDF5 File Format Specification, III.A.2). Such
 * trees list links, attributes, large heap objects and chunks.
 *
 * <pre>
 * node    = "BTLF" or "BTIN", u8 version, u8 type, records, in "BTIN" one more pointer than records, checksum
 * pointer = the child's address, the number of its records, and unless it is a leaf the number of all records beneath it
 * </pre>
 */
final class BTreeV2 {
    private static final int RECORDS_AT = 6;
    private static final int NODE_OVERHEAD = RECORDS_AT + Integer.BYTES;
    private static final int MAX_DEPTH = 64;

    private final int recordSize;
    private final int countBytes;
    private final int[] pointerSizes;
    private final @Nullable Pointer root;

    /** Where a node is, and what it holds. A leaf has the level 0. */
    record Pointer(long address, int records, int level) {}

    BTreeV2(AddressSpace space, long address) {
        int addressBytes = space.addressBytes();
        ByteBuffer header = space.checksummed(address, 22L + addressBytes + space.lengthBytes(), "BTHD");
        long nodeSize = number(header.position(6), 4);
        recordSize = header.getChar();
        int depth = header.getChar();
        if (recordSize == 0 || nodeSize < NODE_OVERHEAD + recordSize || depth > MAX_DEPTH) {
            throw new DamagedException("the B-tree at address " + address + " has impossible sizes");
        }
        long rootAddress = space.address(header.position(16));
        root = rootAddress == -1 ? null : new Pointer(rootAddress, header.getChar(), depth);
        long beneath = (nodeSize - NODE_OVERHEAD) / recordSize;
        countBytes = bytesFor(beneath);
        pointerSizes = new int[depth + 1];
        for (int level = 1; level <= depth; level++) {
            pointerSizes[level] = addressBytes + countBytes + (level > 1 ? bytesFor(beneath) : 0);
            long most = (nodeSize - NODE_OVERHEAD - pointerSizes[level]) / (recordSize + pointerSizes[level]);
            beneath = (most + 1) * beneath + most;
        }
    }

    int recordSize() {
        return recordSize;
    }

    /** Returns the root, or null if the tree is empty. */
    @Nullable
    Pointer root() {
        return root;
    }

    /** Reads and verifies a node. */
    ByteBuffer read(AddressSpace space, Pointer node) {
        long length = NODE_OVERHEAD + (long) node.records * recordSize + (node.records + 1L) * pointerSizes[node.level];
        return space.checksummed(node.address, length, node.level == 0 ? "BTLF" : "BTIN");
    }

    /** Returns one record from the bytes of a node. */
    ByteBuffer record(ByteBuffer bytes, int index) {
        return bytes.slice(RECORDS_AT + index * recordSize, recordSize).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the child that comes before the record of the same index. */
    Pointer child(AddressSpace space, Pointer node, ByteBuffer bytes, int index) {
        bytes.position(RECORDS_AT + node.records * recordSize + index * pointerSizes[node.level]);
        return new Pointer(space.address(bytes), Math.toIntExact(number(bytes, countBytes)), node.level - 1);
    }

    /** Returns all records of the tree at an address, in order. */
    static List<ByteBuffer> records(AddressSpace space, long address) {
        BTreeV2 tree = new BTreeV2(space, address);
        List<ByteBuffer> records = new ArrayList<>();
        if (tree.root != null) {
            tree.addRecords(space, tree.root, records);
        }
        return records;
    }

    private void addRecords(AddressSpace space, Pointer node, List<ByteBuffer> records) {
        ByteBuffer bytes = read(space, node);
        for (int i = 0; i <= node.records; i++) {
            if (node.level > 0) {
                addRecords(space, child(space, node, bytes, i), records);
            }
            if (i < node.records) {
                records.add(record(bytes, i));
            }
        }
    }
}

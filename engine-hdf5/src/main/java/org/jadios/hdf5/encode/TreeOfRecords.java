package org.jadios.hdf5.encode;

import java.util.ArrayList;
import java.util.List;
import org.jadios.storage.ByteBuilder;

/**
 * Writes sorted records of one size as a version 2 B-tree (HDF5 File Format Specification, III.A.2). After a record was
 * replaced, only the nodes on the way to it are written again.
 */
final class TreeOfRecords {
    private static final int NODE_BYTES = 512;
    private static final int NODE_OVERHEAD = 10;
    private static final int SPLIT_PERCENT = 100;
    private static final int MERGE_PERCENT = 40;

    private final int type;
    private final List<byte[]> records;
    private final int recordBytes;

    /** For each level from the leaves up, the most records that a node and those below it hold. */
    private final List<Long> capacities = new ArrayList<>();

    private final Node root;

    /** A node, which with those below it holds the records from {@code from} up to {@code to}. */
    private final class Node {
        final int level;
        final int from;
        final int to;
        final List<Node> children = new ArrayList<>();
        long address = MetadataBuffer.UNDEFINED;

        Node(int level, int from, int to) {
            this.level = level;
            this.from = from;
            this.to = to;
            if (level > 0) {
                // One record lies between each two children, which share the others evenly.
                long slots = to - from + 1L;
                long count = Math.max(2, -Math.floorDiv(-slots, capacities.get(level - 1) + 1));
                for (long i = 0; i < count; i++) {
                    children.add(new Node(
                            level - 1, (int) (from + slots * i / count), (int) (from + slots * (i + 1) / count - 1)));
                }
            }
        }

        int ownRecords() {
            return level == 0 ? to - from : children.size() - 1;
        }
    }

    /** Takes at least one record, in the order that the type of tree prescribes. */
    TreeOfRecords(int type, List<byte[]> records) {
        this.type = type;
        this.records = new ArrayList<>(records);
        recordBytes = records.get(0).length;
        long capacity = ((long) NODE_BYTES - NODE_OVERHEAD) / recordBytes;
        capacities.add(capacity);
        while (capacity < records.size()) {
            int pointerBytes = Long.BYTES + 1 + totalBytes(capacities.size() - 1);
            int own = (NODE_BYTES - NODE_OVERHEAD - pointerBytes) / (recordBytes + pointerBytes);
            capacity = (own + 1L) * capacity + own;
            capacities.add(capacity);
        }
        root = new Node(capacities.size() - 1, 0, records.size());
    }

    /** Returns the bytes in which a pointer to a node of some level counts all records beneath it. */
    private int totalBytes(int level) {
        return level == 0 ? 0 : (63 - Long.numberOfLeadingZeros(capacities.get(level))) / 8 + 1;
    }

    /** Replaces a record by one that sorts the same. */
    void replace(int position, byte[] replacement) {
        records.set(position, replacement);
        markChanged(root, position);
    }

    private static void markChanged(Node node, int position) {
        if (node.from <= position && position < node.to) {
            node.address = MetadataBuffer.UNDEFINED;
            node.children.forEach(child -> markChanged(child, position));
        }
    }

    /** Writes the nodes that have changed and a header, and returns the header's address. */
    long write(MetadataBuffer out) {
        write(out, root);
        long header = out.begin("BTHD");
        ByteBuilder bytes = out.bytes();
        bytes.putByte(0).putByte(type).putInt(NODE_BYTES).putShort(recordBytes).putShort(root.level);
        bytes.putByte(SPLIT_PERCENT).putByte(MERGE_PERCENT);
        bytes.putLong(root.address).putShort(root.ownRecords()).putLong(records.size());
        out.appendChecksum(header);
        return header;
    }

    private void write(MetadataBuffer out, Node node) {
        if (node.address != MetadataBuffer.UNDEFINED) {
            return;
        }
        node.children.forEach(child -> write(out, child));
        node.address = out.begin(node.level == 0 ? "BTLF" : "BTIN");
        ByteBuilder bytes = out.bytes().putByte(0).putByte(type);
        for (int i = 0; i < node.ownRecords(); i++) {
            bytes.put(records.get(node.level == 0 ? node.from + i : node.children.get(i).to));
        }
        for (Node child : node.children) {
            bytes.putLong(child.address).putByte(child.ownRecords());
            for (int i = 0; i < totalBytes(child.level); i++) {
                bytes.putByte((int) ((long) (child.to - child.from) >> (8 * i)));
            }
        }
        out.appendChecksum(node.address);
        out.padTo(node.address + NODE_BYTES);
    }
}

package org.jadios.hdf5.encode;

import java.util.ArrayList;
import java.util.List;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.parse.TreeNode;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Writes the index of a dataset's chunks, a version 1 B-tree (HDF5 File Format Specification, III.A.1). Chunks are added in
 * rising order, so a full node is written once and only the right edge of the tree is written again.
 *
 * <pre>
 * key = u32 stored bytes, u32 skipped filters, u64 index of the chunk's first element in each dimension, u64 0
 * </pre>
 */
public final class ChunkTree {
    /** Fixed for files whose superblock is of version 0. */
    private static final int CHILDREN = 64;

    private static final int NODE_TYPE = 1;

    private final int elementSize;
    private final long[] chunkShape;

    /** The rightmost node of each level, from the leaves up. Above the leaves its last child is the one below it here. */
    private final List<Node> edge = new ArrayList<>();

    /** A key that lies beyond the last chunk. */
    private byte[] endKey = {};

    private long address = MetadataBuffer.UNDEFINED;
    private boolean changed;

    private static final class Node {
        final List<byte[]> keys = new ArrayList<>();
        final long[] children = new long[CHILDREN];

        void add(byte[] key, long child) {
            children[keys.size()] = child;
            keys.add(key);
        }

        void setLastChild(long child) {
            children[keys.size() - 1] = child;
        }
    }

    /** Starts a tree without chunks. */
    public ChunkTree(long[] chunkShape, int elementSize) {
        this.chunkShape = chunkShape;
        this.elementSize = elementSize;
    }

    /**
     * Continues a stored tree, or returns null if the HDF5 library has linked its right edge to other nodes. Those links would
     * go stale.
     */
    public static @Nullable ChunkTree resume(Hdf5File file, long root, long[] chunkShape, int elementSize) {
        ChunkTree tree = new ChunkTree(chunkShape, elementSize);
        tree.address = root;
        int above = Integer.MAX_VALUE;
        for (long next = root; next != MetadataBuffer.UNDEFINED && above > 0; ) {
            TreeNode stored = file.treeNode(next, tree.keyBytes());
            int count = stored.children().length;
            if (stored.hasSiblings() || count == 0 || count > CHILDREN || stored.level() >= above) {
                return null;
            }
            Node node = new Node();
            for (int i = 0; i < count; i++) {
                node.add(stored.keys().get(i), stored.children()[i]);
            }
            tree.edge.add(0, node);
            tree.endKey = stored.keys().get(count);
            above = stored.level();
            next = stored.children()[count - 1];
        }
        return tree;
    }

    /** Adds a chunk, whose first element has the given index and follows those of all others in row-major order. */
    public void add(MetadataBuffer out, long[] start, StoredChunk chunk) {
        ByteBuilder key = new ByteBuilder().putInt(chunk.length()).putInt(chunk.skippedFilters());
        add(out, 0, key.putLongs(start, start.length).putLong(0).toArray(), chunk.address());
        key.clear().putLong(0);
        for (int d = 0; d < start.length; d++) {
            key.putLong(start[d] + chunkShape[d]);
        }
        endKey = key.putLong(elementSize).toArray();
        changed = true;
    }

    private void add(MetadataBuffer out, int level, byte[] key, long child) {
        if (edge.isEmpty()) {
            edge.add(new Node());
        }
        Node node = edge.get(level);
        if (node.keys.size() == CHILDREN) {
            if (level + 1 == edge.size()) {
                edge.add(new Node());
                edge.get(level + 1).add(node.keys.get(0), MetadataBuffer.UNDEFINED);
            }
            edge.get(level + 1).setLastChild(writeNode(out, level, key));
            node.keys.clear();
            add(out, level + 1, key, MetadataBuffer.UNDEFINED);
        }
        node.add(key, child);
    }

    /** Writes the right edge if it has changed, and returns the root's address, which without chunks is undefined. */
    public long write(MetadataBuffer out) {
        for (int level = 0; changed && level < edge.size(); level++) {
            if (level > 0) {
                edge.get(level).setLastChild(address);
            }
            address = writeNode(out, level, endKey);
        }
        changed = false;
        return address;
    }

    private long writeNode(MetadataBuffer out, int level, byte[] lastKey) {
        Node node = edge.get(level);
        long start = SymbolTree.beginTreeNode(out, NODE_TYPE, level, node.keys.size());
        long end = out.address() + (CHILDREN + 1L) * keyBytes() + CHILDREN * Long.BYTES;
        for (int i = 0; i < node.keys.size(); i++) {
            out.bytes().put(node.keys.get(i)).putLong(node.children[i]);
        }
        out.bytes().put(lastKey);
        out.padTo(end);
        return start;
    }

    private int keyBytes() {
        return (chunkShape.length + 2) * Long.BYTES;
    }
}

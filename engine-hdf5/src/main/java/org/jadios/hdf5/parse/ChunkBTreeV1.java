package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.DamagedException;

/**
 * The index of chunks in HDF5's original format: a version 1 B-tree (HDF5 File Format Specification, III.A.1). It has no
 * checksums, so the order of its keys is checked, lest damage hide a chunk.
 *
 * <pre>
 * node = "TREE", u8 type, u8 level, u16 children, two addresses of siblings, (key, address) for each child, key
 * key  = u32 stored size, u32 skipped filters, u64 index of the chunk's first element for each dimension, u64 zero
 * </pre>
 */
final class ChunkBTreeV1 implements Hdf5ChunkIndex.Structure {
    private static final int OF_CHUNKS = 1;

    private final long root;
    private final long[] chunkShape;
    private final int ndim;
    private final IndexNodeCache<Node> cache = new IndexNodeCache<>();

    /** For each child, its least position, and its address, stored size and skipped filters. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Node(int level, int size, long[] positions, long[] places) {}

    ChunkBTreeV1(long root, long[] chunkShape) {
        this.root = root;
        this.chunkShape = chunkShape;
        ndim = chunkShape.length;
    }

    @Override
    public void search(ChunkQuery query) {
        search(query, node(query.space, root), new long[ndim]);
    }

    private void search(ChunkQuery query, Node node, long[] position) {
        // The last child that starts at or before the first wanted position.
        int low = 0;
        for (int high = node.size - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (compare(node, middle, query.first, 0) <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        for (int i = low; i < node.size && (i == low || compare(node, i, query.last, 0) <= 0); i++) {
            long address = node.places[3 * i];
            if (node.level == 0) {
                System.arraycopy(node.positions, i * ndim, position, 0, ndim);
                query.add(position, address, node.places[3 * i + 1], node.places[3 * i + 2]);
                continue;
            }
            Node child = node(query.space, address);
            if (child.level != node.level - 1
                    || child.size == 0
                    || compare(node, i, child.positions, 0) > 0
                    || (i + 1 < node.size && compare(node, i + 1, child.positions, child.size - 1) <= 0)) {
                throw new DamagedException("the node at address " + address + " does not fit its parent");
            }
            search(query, child, position);
        }
    }

    private int compare(Node node, int child, long[] positions, int other) {
        return Arrays.compare(
                node.positions, child * ndim, (child + 1) * ndim, positions, other * ndim, (other + 1) * ndim);
    }

    private Node node(AddressSpace space, long address) {
        Node cached = cache.find(space, address);
        if (cached != null) {
            return cached;
        }
        ByteBuffer header = space.withSignature(address, 8 + 2L * space.addressBytes(), "TREE");
        if (header.get(4) != OF_CHUNKS) {
            throw new DamagedException("the node at address " + address + " is not one of chunks");
        }
        int size = header.getChar(6);
        ByteBuffer body = space.map(address + header.limit(), size * (16L + 8L * ndim + space.addressBytes()));
        Node node = new Node(header.get(5) & 0xff, size, new long[size * ndim], new long[3 * size]);
        for (int i = 0; i < size; i++) {
            node.places[3 * i + 1] = Integer.toUnsignedLong(body.getInt());
            node.places[3 * i + 2] = Integer.toUnsignedLong(body.getInt());
            boolean onGrid = true;
            for (int d = 0; d < ndim; d++) {
                long start = body.getLong();
                onGrid &= start >= 0 && start % chunkShape[d] == 0;
                node.positions[i * ndim + d] = start / chunkShape[d];
            }
            AddressSpace.skip(body, Long.BYTES);
            node.places[3 * i] = space.address(body);
            if (!onGrid || (i > 0 && compare(node, i - 1, node.positions, i) >= 0)) {
                throw new DamagedException("key " + i + " of the node at address " + address + " is out of place");
            }
        }
        return cache.add(address, node, body.limit());
    }
}

package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.DamagedException;

/**
 * The index of chunks of a dataset with several unlimited dimensions: a {@link BTreeV2} (HDF5 File Format Specification,
 * VII.E).
 *
 * <pre>
 * record = address, [stored size, u32 skipped filters], u64 position for each dimension
 * </pre>
 */
final class ChunkBTreeV2 implements Hdf5ChunkIndex.Structure {
    private final BTreeV2 tree;
    private final long chunkBytes;
    private final int positionAt;
    private final int sizeBytes;
    private final IndexNodeCache<ByteBuffer> cache = new IndexNodeCache<>();

    ChunkBTreeV2(AddressSpace space, long address, int ndim, long chunkBytes) {
        this.chunkBytes = chunkBytes;
        tree = new BTreeV2(space, address);
        positionAt = tree.recordSize() - ndim * Long.BYTES;
        sizeBytes = ChunkArray.sizeBytes(space, positionAt);
    }

    @Override
    public void search(ChunkQuery query) {
        BTreeV2.Pointer root = tree.root();
        if (root != null) {
            search(query, root, new long[query.first.length]);
        }
    }

    private void search(ChunkQuery query, BTreeV2.Pointer node, long[] position) {
        AddressSpace space = query.space;
        ByteBuffer bytes = cache.find(space, node.address());
        if (bytes == null) {
            bytes = tree.read(space, node);
            cache.add(node.address(), bytes, bytes.limit());
        }
        if (node.level() > 0 && node.records() == 0) {
            throw new DamagedException("the node at address " + node.address() + " is empty");
        }
        // The first record at or after the first wanted position.
        int low = 0;
        for (int high = node.records(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (Arrays.compare(positionOf(tree.record(bytes, middle), position), query.first) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        for (int i = low; i <= node.records(); i++) {
            if (node.level() > 0) {
                search(query, tree.child(space, node, bytes, i), position);
            }
            if (i == node.records()) {
                return;
            }
            ByteBuffer record = tree.record(bytes, i);
            int order = Arrays.compare(positionOf(record, position), query.last);
            query.add(
                    position,
                    space.address(record),
                    sizeBytes == 0 ? chunkBytes : number(record, sizeBytes),
                    sizeBytes == 0 ? 0 : number(record, 4));
            if (order >= 0) {
                return;
            }
        }
    }

    private long[] positionOf(ByteBuffer record, long[] into) {
        for (int d = 0; d < into.length; d++) {
            into[d] = record.getLong(positionAt + d * Long.BYTES);
        }
        return into;
    }
}

package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One stored node of a version 1 B-tree, which indexes a group's links or a dataset's chunks (HDF5 File Format
 * Specification, III.A.1).
 *
 * @param level 0 if the children are symbol nodes or chunks
 * @param hasSiblings whether it gives the address of a node beside it, as the HDF5 library's do and jadios's do not
 * @param keys one before each child, and one after the last
 */
@SuppressWarnings("ArrayRecordComponent")
public record TreeNode(int level, boolean hasSiblings, List<byte[]> keys, long[] children) {
    static TreeNode read(AddressSpace space, long address, int keyBytes) {
        int addressBytes = space.addressBytes();
        ByteBuffer header = space.withSignature(address, 8 + 2L * addressBytes, "TREE");
        int level = header.get(5) & 0xff;
        long[] children = new long[header.getChar(6)];
        boolean hasLeft = space.address(header.position(8)) != -1;
        boolean hasRight = space.address(header) != -1;
        ByteBuffer body =
                space.map(address + header.limit(), (long) children.length * (keyBytes + addressBytes) + keyBytes);
        List<byte[]> keys = new ArrayList<>();
        for (int i = 0; i <= children.length; i++) {
            keys.add(new byte[keyBytes]);
            body.get(keys.get(i));
            if (i < children.length) {
                children[i] = space.address(body);
            }
        }
        return new TreeNode(level, hasLeft || hasRight, keys, children);
    }
}

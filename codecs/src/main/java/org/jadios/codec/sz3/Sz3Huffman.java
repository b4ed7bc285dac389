package org.jadios.codec.sz3;

import static org.jadios.codec.sz3.Sz3Codec.require;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/**
 * Reads a series of integers in SZ3's Huffman code, one at a time. The tree comes first, with node 0 as its root:
 *
 * <pre>
 * size  field
 *    4  what is added to each symbol
 *    4  N, the number of nodes, big-endian
 *    5  not needed
 *  2wN  the left child of each node, then the right; w is 1 up to 256 nodes, 2 up to 65,536, and otherwise 4
 *   4N  the symbol of each
 *    N  whether each is a leaf
 *    8  the size of the codes that follow, whose bits come most significant first
 * </pre>
 */
final class Sz3Huffman {
    private final int offset;
    private final int nodes;
    private final int width;
    private final ByteBuffer children;
    private final ByteBuffer symbols;
    private final ByteBuffer leaves;
    private final ByteBuffer codes;
    private long bit;

    /** Takes the tree and the codes from the position of a little-endian buffer, and moves it past them. */
    Sz3Huffman(ByteBuffer body) throws DataFormatException {
        offset = body.getInt();
        nodes = Integer.reverseBytes(body.getInt());
        require(nodes > 0);
        take(body, 5);
        width = nodes <= 256 ? 1 : nodes <= 65_536 ? 2 : 4;
        children = take(body, 2L * width * nodes);
        symbols = take(body, (long) Integer.BYTES * nodes);
        leaves = take(body, nodes);
        long size = body.getLong();
        codes = take(body, leaves.get(0) != 0 ? 0 : size);
    }

    /** Returns the next bytes of a buffer, and moves its position past them. */
    static ByteBuffer take(ByteBuffer body, long size) throws DataFormatException {
        require(size >= 0 && size <= body.remaining());
        ByteBuffer part = body.slice(body.position(), (int) size).order(body.order());
        body.position(body.position() + (int) size);
        return part;
    }

    int next() throws DataFormatException {
        int node = 0;
        while (leaves.get(node) == 0) {
            require(bit / Byte.SIZE < codes.limit());
            int right = codes.get((int) (bit / Byte.SIZE)) >> (~bit & 7) & 1;
            bit++;
            int at = (right * nodes + node) * width;
            node = width == 1 ? children.get(at) & 0xff : width == 2 ? children.getChar(at) : children.getInt(at);
            require(node > 0 && node < nodes);
        }
        return symbols.getInt(Integer.BYTES * node) + offset;
    }
}

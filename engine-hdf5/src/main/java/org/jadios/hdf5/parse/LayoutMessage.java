package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;
import static org.jadios.hdf5.parse.AddressSpace.skip;

import java.nio.ByteBuffer;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;

/**
 * The message that says how a dataset's elements are stored, of version 1 to 5 (HDF5 File Format Specification, IV.A.2.i).
 * Version 5 differs from 4 only in the width of the sizes in an index of chunks, which the index itself tells.
 */
final class LayoutMessage {
    static final int COMPACT = 0;
    static final int CONTIGUOUS = 1;
    static final int CHUNKED = 2;
    static final int VIRTUAL = 3;

    static final int BTREE_V1 = 0;
    static final int SINGLE_CHUNK = 1;
    static final int IMPLICIT = 2;
    static final int FIXED_ARRAY = 3;
    static final int EXTENSIBLE_ARRAY = 4;
    static final int BTREE_V2 = 5;

    final int version;
    final int kind;

    /** That of the elements, the index of chunks or the heap with a virtual dataset's mappings. -1 if nothing is stored. */
    long address;

    /** The stored bytes of the elements or of a single filtered chunk, or -1 if the message does not tell. */
    long size = -1;

    long[] chunkShape = {};
    int indexType = BTREE_V1;

    /** Whether chunks that pass the edge of the dataset skip all filters. */
    boolean plainEdges;

    /** The filters that a single chunk skipped. */
    long filterMask;

    /** The number of a virtual dataset's mappings among the objects of their heap. */
    int heapIndex;

    LayoutMessage(AddressSpace space, ObjectHeader.Message message) {
        ByteBuffer bytes = message.bytes();
        version = bytes.get() & 0xff;
        if (version > 5 && space.file().superblock.version() >= 2) {
            throw new UnsupportedException("its layout has the unknown version " + version);
        }
        kind = bytes.get(version < 3 ? 2 : 1);
        if (version < 1 || version > 5 || kind < 0 || kind > (version < 4 ? CHUNKED : VIRTUAL)) {
            throw new DamagedException("its layout has the version " + version + " and the class " + kind);
        }
        if (version < 3) {
            int dimensions = bytes.get() & 0xff;
            bytes.position(8);
            address = kind == COMPACT ? -1 : space.address(bytes);
            takeChunkShape(bytes, dimensions, Integer.BYTES);
        } else {
            takeProperties(space, bytes.position(2));
        }
        if (kind == COMPACT) {
            size = number(bytes, version < 3 ? 4 : 2);
            address = message.address() + bytes.position();
            skip(bytes, Math.toIntExact(size));
        }
    }

    private void takeProperties(AddressSpace space, ByteBuffer bytes) {
        if (kind == CONTIGUOUS) {
            address = space.address(bytes);
            size = space.length(bytes);
        } else if (kind == VIRTUAL) {
            address = space.address(bytes);
            heapIndex = bytes.getInt();
        } else if (kind == CHUNKED && version == 3) {
            int dimensions = bytes.get() & 0xff;
            address = space.address(bytes);
            takeChunkShape(bytes, dimensions, Integer.BYTES);
        } else if (kind == CHUNKED) {
            int flags = bytes.get();
            plainEdges = (flags & 1) != 0;
            takeChunkShape(bytes, bytes.get() & 0xff, bytes.get() & 0xff);
            indexType = bytes.get();
            if (indexType == SINGLE_CHUNK && (flags & 2) != 0) {
                size = space.length(bytes);
                filterMask = number(bytes, 4);
            }
            // The settings of an index are also in its own header.
            skip(
                    bytes,
                    switch (indexType) {
                        case SINGLE_CHUNK, IMPLICIT -> 0;
                        case FIXED_ARRAY -> 1;
                        case EXTENSIBLE_ARRAY -> 5;
                        case BTREE_V2 -> 6;
                        default -> throw new UnsupportedException("its chunks have the unknown index " + indexType);
                    });
            address = space.address(bytes);
        }
    }

    /** The last of the stored dimensions is the size of an element. */
    private void takeChunkShape(ByteBuffer bytes, int dimensions, int width) {
        chunkShape = new long[kind == CHUNKED ? Math.max(0, dimensions - 1) : 0];
        for (int d = 0; d < chunkShape.length; d++) {
            chunkShape[d] = number(bytes, width);
        }
        skip(bytes, (dimensions - chunkShape.length) * width);
    }
}

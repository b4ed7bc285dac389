package org.jadios.hdf5.encode;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.layout.Lookup3;
import org.jadios.storage.ByteBuilder;

/**
 * Writes attributes that are too many or too large for their object's header: into a fractal heap of one block, with an
 * index sorted by the hashes of their names (HDF5 File Format Specification, III.G).
 *
 * <p>One attribute may have several versions. All are stored in the heap at once, and each index lists one of them. So the
 * root's count of steps changes without the other attributes being written again.
 */
public final class DenseAttributes {
    private static final int NAME_INDEX = 8;
    private static final int HUGE_INDEX = 1;
    private static final int ID_BYTES = 8;
    private static final int HUGE_ID = 0x10;
    private static final int BLOCKS_HAVE_CHECKSUMS = 2;
    private static final int TABLE_WIDTH = 4;
    private static final int OFFSET_BITS = 32;
    private static final int HEADER_BYTES = 146;
    private static final int BLOCK_PREFIX_BYTES = 21;

    /** An ID has three bytes for a length. Anything larger is a "huge" object, which lies outside the block. */
    private static final int MAX_IN_BLOCK = (1 << 24) - 4096;

    private final long heap;
    private final TreeOfRecords index;
    private final List<byte[]> versionRecords = new ArrayList<>();
    private final int versionPosition;

    @SuppressWarnings("ArrayRecordComponent")
    private record Listed(int hash, byte[] name, byte[] indexRecord) {}

    /**
     * Writes the heap.
     *
     * @param fixed encoded attributes by name
     * @param versions the encoded versions of one more attribute, which has the given name; or none
     */
    public DenseAttributes(MetadataBuffer out, Map<String, byte[]> fixed, String versionedName, List<byte[]> versions) {
        ByteBuilder block = new ByteBuilder();
        List<byte[]> hugeRecords = new ArrayList<>();
        List<Listed> listed = new ArrayList<>();
        fixed.forEach((name, message) -> listed.add(list(name, add(out, message, block, hugeRecords))));
        Listed versioned = null;
        for (byte[] version : versions) {
            versioned = list(versionedName, add(out, version, block, hugeRecords));
            versionRecords.add(versioned.indexRecord);
        }
        if (versioned != null) {
            listed.add(versioned);
        }
        listed.sort(Comparator.comparing(Listed::hash, Integer::compareUnsigned)
                .thenComparing(Listed::name, Arrays::compareUnsigned));
        versionPosition = listed.indexOf(versioned);
        index = new TreeOfRecords(
                NAME_INDEX, listed.stream().map(Listed::indexRecord).toList());
        heap = writeHeap(out, block, fixed.size() + versions.size() - hugeRecords.size(), hugeRecords);
    }

    /** Stores a message, and returns its heap ID. */
    private static long add(MetadataBuffer out, byte[] message, ByteBuilder block, List<byte[]> hugeRecords) {
        if (message.length > MAX_IN_BLOCK) {
            long number = hugeRecords.size() + 1L;
            hugeRecords.add(
                    ElementArray.encode(DataType.INT64, new long[] {out.appendData(message), message.length, number}));
            return HUGE_ID | (number << 8);
        }
        long offset = (long) BLOCK_PREFIX_BYTES + block.size();
        block.put(message);
        return (offset << 8) | ((long) message.length << (8 + OFFSET_BITS));
    }

    /** A record of the index is the ID, the message's flags, its creation order, and the hash. */
    private static Listed list(String name, long id) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        int hash = Lookup3.of(bytes, 0, bytes.length);
        return new Listed(
                hash,
                bytes,
                new ByteBuilder().putLong(id).putByte(0).putInt(0).putInt(hash).toArray());
    }

    private static long writeHeap(MetadataBuffer out, ByteBuilder block, int inBlock, List<byte[]> hugeRecords) {
        long hugeIndex = hugeRecords.isEmpty()
                ? MetadataBuffer.UNDEFINED
                : new TreeOfRecords(HUGE_INDEX, hugeRecords).write(out);
        long hugeBytes = hugeRecords.stream()
                .mapToLong(huge -> ElementArray.littleEndian(huge).getLong(Long.BYTES))
                .sum();
        long blockBytes = Math.max(512, Long.highestOneBit(2L * (BLOCK_PREFIX_BYTES + block.size()) - 1));

        long header = out.begin("FRHP");
        ByteBuilder bytes = out.bytes();
        bytes.putByte(0)
                .putShort(ID_BYTES)
                .putShort(0)
                .putByte(BLOCKS_HAVE_CHECKSUMS)
                .putInt(MAX_IN_BLOCK);
        bytes.putLong(hugeRecords.size()).putLong(hugeIndex);
        // No free space, and no manager of it.
        bytes.putLong(0).putLong(MetadataBuffer.UNDEFINED);
        bytes.putLong(blockBytes).putLong(blockBytes).putLong(0).putLong(inBlock);
        bytes.putLong(hugeBytes).putLong(hugeRecords.size()).putLong(0).putLong(0);
        bytes.putShort(TABLE_WIDTH)
                .putLong(blockBytes)
                .putLong(Math.max(1 << 24, blockBytes))
                .putShort(OFFSET_BITS);
        // The root is a direct block, so it has no rows.
        bytes.putShort(1).putLong(header + HEADER_BYTES).putShort(0);
        out.appendChecksum(header);

        long start = out.begin("FHDB");
        bytes.putByte(0).putLong(header).putInt(0).putInt(0).put(block.view());
        out.padTo(start + blockBytes);
        out.setInt(start + BLOCK_PREFIX_BYTES - Integer.BYTES, out.checksumFrom(start));
        return header;
    }

    /** Writes an index that lists the given version, and returns the message by which a header refers to it. */
    public HeaderMessage writeIndex(MetadataBuffer out, int version) {
        if (versionPosition >= 0) {
            index.replace(versionPosition, versionRecords.get(version));
        }
        return AttributeMessages.info(heap, index.write(out));
    }
}

package org.jadios.hdf5.encode;

import java.util.ArrayList;
import java.util.List;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.storage.ByteBuilder;

/**
 * Encodes the header messages that describe a dataset: its dataspace, datatype, fill value, filters and data layout (HDF5
 * File Format Specification, IV.A.2).
 */
public final class DatasetMessages {
    /** A maximum extent that sets no limit. */
    public static final long UNLIMITED = -1;

    /** Elements up to this size are stored in the header, where its checksum covers them. */
    private static final int COMPACT_BYTES = 8192;

    private static final int LAYOUT_VERSION = 3;
    private static final int COMPACT = 0;
    private static final int CONTIGUOUS = 1;
    private static final int CHUNKED = 2;

    private static final int FILL_IF_SET = 0x08;
    private static final int FILL_DEFINED = 0x20;

    private DatasetMessages() {}

    /** Describes a dataset whose elements are at hand. Those that do not fit in the header go into the buffer. */
    public static List<HeaderMessage> withElements(MetadataBuffer out, long[] extents, ElementBytes elements) {
        return withElements(out, Datatypes.of(elements.type(), elements.size()), extents, elements.bytes());
    }

    /** The same, for elements of any datatype. */
    public static List<HeaderMessage> withElements(MetadataBuffer out, byte[] datatype, long[] extents, byte[] bytes) {
        if (bytes.length == 0 || bytes.length > COMPACT_BYTES) {
            return contiguous(
                    datatype,
                    extents,
                    bytes.length == 0 ? MetadataBuffer.UNDEFINED : out.appendData(bytes),
                    bytes.length);
        }
        return describe(
                datatype,
                dataspace(extents, extents),
                new byte[0],
                layout(COMPACT).putShort(bytes.length).put(bytes));
    }

    /** Describes a dataset whose elements lie in row-major order at an address, or nowhere if that is undefined. */
    public static List<HeaderMessage> contiguous(byte[] datatype, long[] extents, long address, long length) {
        return describe(
                datatype,
                dataspace(extents, extents),
                new byte[0],
                layout(CONTIGUOUS).putLong(address).putLong(length));
    }

    /**
     * Describes a chunked dataset without filters.
     *
     * @param fill the element that stands for chunks which are not stored, or no bytes for zero
     * @param index the address of the {@link ChunkTree}
     */
    public static List<HeaderMessage> chunked(
            byte[] datatype, ChunkGrid grid, long[] maxExtents, byte[] fill, long index) {
        byte[] layout =
                chunkedLayout(grid.chunkShape(), elementSize(datatype), index).content();
        return describe(datatype, dataspace(grid.extents(), maxExtents), fill, new ByteBuilder().put(layout));
    }

    /** Returns the message that says where a chunked dataset's index is. */
    public static HeaderMessage chunkedLayout(long[] chunkShape, int elementSize, long index) {
        ByteBuilder layout = layout(CHUNKED).putByte(chunkShape.length + 1).putLong(index);
        for (long extent : chunkShape) {
            layout.putInt(Math.toIntExact(extent));
        }
        return new HeaderMessage(
                HeaderMessage.LAYOUT, layout.putInt(elementSize).toArray());
    }

    /** Returns the message with a dataset's extents. */
    public static HeaderMessage dataspaceMessage(long[] extents, long[] maxExtents) {
        return new HeaderMessage(HeaderMessage.DATASPACE, dataspace(extents, maxExtents));
    }

    /** Returns the bytes per element of an encoded datatype. */
    public static int elementSize(byte[] datatype) {
        return ElementArray.littleEndian(datatype).getInt(4);
    }

    /** Encodes a dataspace of version 2. One without extents is a scalar's. */
    static byte[] dataspace(long[] extents, long[] maxExtents) {
        int simple = extents.length == 0 ? 0 : 1;
        ByteBuilder space = new ByteBuilder()
                .putByte(2)
                .putByte(extents.length)
                .putByte(simple)
                .putByte(simple);
        return space.putLongs(extents, extents.length)
                .putLongs(maxExtents, extents.length)
                .toArray();
    }

    private static ByteBuilder layout(int layoutClass) {
        return new ByteBuilder().putByte(LAYOUT_VERSION).putByte(layoutClass);
    }

    private static List<HeaderMessage> describe(byte[] datatype, byte[] dataspace, byte[] fill, ByteBuilder layout) {
        byte[] layoutBytes = layout.toArray();
        // Each class of layout has its usual time of allocation: 1 early, 2 late, 3 chunk by chunk.
        int fillFlags = FILL_IF_SET | (layoutBytes[1] + 1);
        byte[] fillValue = fill.length == 0
                ? new byte[] {3, (byte) fillFlags}
                : new ByteBuilder()
                        .putByte(3)
                        .putByte(fillFlags | FILL_DEFINED)
                        .putInt(fill.length)
                        .put(fill)
                        .toArray();
        List<HeaderMessage> messages = new ArrayList<>(8);
        messages.add(new HeaderMessage(HeaderMessage.DATASPACE, dataspace));
        messages.add(new HeaderMessage(HeaderMessage.DATATYPE, datatype));
        messages.add(new HeaderMessage(HeaderMessage.FILL_VALUE, fillValue));
        messages.add(new HeaderMessage(HeaderMessage.LAYOUT, layoutBytes));
        return messages;
    }
}

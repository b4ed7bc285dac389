package org.jadios.hdf5.parse;

import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessageV4;
import io.jhdf.object.message.DataLayoutMessage.CompactDataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ContiguousDataLayoutMessage;
import io.jhdf.object.message.DataSpace;
import io.jhdf.object.message.FilterPipelineMessage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jspecify.annotations.Nullable;

/**
 * The decoded header of an HDF5 dataset: its type, extents and filters. It finds the stored elements on demand.
 */
public final class Hdf5Dataset {
    private static final int CHUNKED = 2;
    private static final int VIRTUAL = 3;
    private static final int NATIVE_CHUNK_BYTES = 1 << 20;

    private final Hdf5File file;
    private final ObjectHeader header;
    private final ElementType element;
    private final long[] extents;
    private final long[] maxExtents;
    private final long bytes;
    private final List<Filter> filters = new ArrayList<>();
    private final List<String> filterNames = new ArrayList<>();
    private @Nullable String unreadable;

    Hdf5Dataset(Hdf5File file, AddressSpace space, ObjectHeader header) {
        this.file = file;
        this.header = header;
        element = ElementType.decode(space, header.require(space, HeaderMessage.DATATYPE));
        DataSpace dataspace =
                DataSpace.readDataSpace(header.require(space, HeaderMessage.DATASPACE), space.getSuperblock());
        extents = dataspace.getType() == 2 ? new long[] {0} : dataspace.getDimensionsAsLong();
        maxExtents = dataspace.getType() == 2 ? extents : dataspace.getMaxSizes();
        bytes = Math.multiplyExact(Box.ofCount(extents).elementCount(), element.size());

        for (int d = 0; d < extents.length; d++) {
            if (maxExtents[d] >= 0 && extents[d] > maxExtents[d]) {
                throw new DamagedException("its extents " + Arrays.toString(extents) + " pass their own maximum");
            }
        }
        if (header.find(HeaderMessage.FILTERS) != null) {
            for (var info : new FilterPipelineMessage(header.require(space, HeaderMessage.FILTERS), new BitSet())
                    .getFilters()) {
                Filter filter = new Filter(
                        info.getId(),
                        Arrays.stream(info.getData()).asLongStream().toArray());
                filters.add(filter);
                String name = filter.name(info.getName());
                filterNames.add(name);
                if (!filter.canDecode()) {
                    unreadable = "it needs HDF5 filter " + info.getId() + " (" + name + ")";
                }
            }
        }
        if (header.find(HeaderMessage.EXTERNAL_FILES) != null) {
            unreadable = "its elements lie in other files";
        }
    }

    /** Returns the type of the elements. */
    public ElementType element() {
        return element;
    }

    /** Returns the extents: none for a scalar, and a single 0 for a null dataspace. */
    public long[] extents() {
        return extents.clone();
    }

    /** Returns why the elements cannot be read, or null. */
    public @Nullable String unreadable() {
        return unreadable;
    }

    /** Returns whether a filter makes the data smaller. */
    public boolean isCompressed() {
        return filters.stream().anyMatch(Filter::compresses);
    }

    /** Returns the names of the filters, in the order in which a writer applies them. */
    public List<String> filterNames() {
        return List.copyOf(filterNames);
    }

    /** Returns the bytes of the string that one element of this dataset holds. */
    public byte[] string(ByteBuffer stored) {
        return ElementType.beforeZero(
                element.stored().text(stored, 0, element.refersToFile() ? file.heap() : ElementHeap.NONE));
    }

    /** Returns the shape of a chunk without reading their index, or no extents if the dataset is not chunked. */
    public long[] chunkShape() {
        return file.parse(what(), space -> {
            ByteBuffer message = header.require(space, HeaderMessage.LAYOUT);
            if (message.get(0) < 3 || message.get(1) != CHUNKED) {
                return new long[0];
            }
            // Version 3 has the index's address before the extents, and later versions the width of an extent.
            int width = message.get(0) == 3 ? Integer.BYTES : message.get(4);
            message.position(message.get(0) == 3 ? 3 + space.getSizeOfOffsets() : 5);
            return LongStream.range(0, extents.length)
                    .map(d -> AddressSpace.number(message, width))
                    .toArray();
        });
    }

    /** Returns the address of the index of chunks, which is -1 without chunks, if that is a version 1 B-tree. */
    public OptionalLong chunkTreeAddress() {
        return file.parse(what(), space -> {
            ByteBuffer message = header.require(space, HeaderMessage.LAYOUT);
            return message.get(0) == 3 && message.get(1) == CHUNKED
                    ? OptionalLong.of(space.address(message.position(3)))
                    : OptionalLong.empty();
        });
    }

    /** Finds the elements, which for chunks means reading their whole index. */
    public DataLayout locate() {
        return file.parse(what(), this::locate);
    }

    private String what() {
        return "the dataset at address " + header.address();
    }

    private DataLayout locate(AddressSpace space) {
        ByteBuffer message = header.require(space, HeaderMessage.LAYOUT);
        int version = message.get(0);
        if (version >= 4 && message.get(1) == VIRTUAL) {
            // The native library decodes the mapping before it compares the checksum, and can crash on a damaged one.
            long heap = space.address(message.position(2));
            if (heap != -1) {
                ObjectHeader.withoutChecksum(new GlobalHeap(space, heap)
                        .object(message.getInt())
                        .slice()
                        .order(ByteOrder.LITTLE_ENDIAN));
            }
            return new DataLayout.Native(ChunkGrid.contiguous(extents, NATIVE_CHUNK_BYTES / element.size())
                    .chunkShape());
        }
        // Version 5 only widens the sizes of filtered chunks, whose width jhdf works out from the index.
        ByteBuffer known = ElementArray.littleEndian(new byte[message.remaining()])
                .put(message)
                .flip();
        known.put(0, (byte) (version == 5 ? 4 : version));
        DataLayoutMessage layout =
                DataLayoutMessage.createDataLayoutMessage(known, space.getSuperblock(), new BitSet());
        if (layout instanceof CompactDataLayoutMessage compact) {
            checkSize(compact.getDataBuffer().remaining());
            long end = Objects.requireNonNull(header.find(HeaderMessage.LAYOUT)).address() + known.position();
            return new DataLayout.Contiguous(file.base() + end - bytes);
        }
        if (layout instanceof ContiguousDataLayoutMessage contiguous) {
            checkSize(version < 3 ? bytes : contiguous.getSize());
            return contiguous.getAddress() == -1
                    ? new DataLayout.Unwritten(fill(space))
                    : new DataLayout.Contiguous(file.base() + contiguous.getAddress());
        }
        return locateChunks(space, layout, (known.get(2) & 1) != 0);
    }

    private DataLayout locateChunks(AddressSpace space, DataLayoutMessage layout, boolean plainEdges) {
        int[] stored = layout instanceof ChunkedDataLayoutMessage old
                ? old.getChunkDimensions()
                : ((ChunkedDataLayoutMessageV4) layout).getChunkDimensions();
        ChunkGrid grid = new ChunkGrid(
                extents, Arrays.stream(stored, 0, extents.length).asLongStream().toArray());
        long chunkBytes = Math.multiplyExact(grid.size(), element.size());
        if (chunkBytes == 0 || chunkBytes > Integer.MAX_VALUE - 64 || extents.length == 0) {
            throw new UnsupportedException("chunks of " + chunkBytes + " bytes cannot be read");
        }
        Collection<Chunk> chunks;
        if (layout instanceof ChunkedDataLayoutMessage old) {
            chunks = Hdf5ChunkIndex.read(space, old);
        } else if (!header.checksummed()) {
            throw new DamagedException("its layout is newer than its header");
        } else {
            chunks = plainEdges
                    ? null
                    : Hdf5ChunkIndex.read(
                            space, (ChunkedDataLayoutMessageV4) layout, grid, maxExtents, (int) chunkBytes);
        }
        return chunks == null
                ? new DataLayout.Native(grid.chunkShape())
                : Hdf5ChunkIndex.locate(file, chunks, grid, filters, fill(space));
    }

    private void checkSize(long stored) {
        if (stored != bytes) {
            throw new DamagedException("it has %s bytes, but its extents need %s".formatted(stored, bytes));
        }
    }

    /** Returns the fill value: one element, or a single zero. */
    private byte[] fill(AddressSpace space) {
        if (header.find(HeaderMessage.FILL_VALUE) == null) {
            return new byte[1];
        }
        ByteBuffer message = header.require(space, HeaderMessage.FILL_VALUE);
        boolean recent = message.get(0) == 3;
        boolean defined = recent ? (message.get(1) & 32) != 0 : message.get(3) != 0;
        if (!defined || message.position(recent ? 2 : 4).getInt() != element.size()) {
            return new byte[1];
        }
        ByteBuffer value = AddressSpace.take(message, element.size());
        return ElementArray.decode(DataType.INT8, value);
    }
}

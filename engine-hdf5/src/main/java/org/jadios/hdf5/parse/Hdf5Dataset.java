package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jspecify.annotations.Nullable;

/**
 * The decoded header of an HDF5 dataset: its type, extents and filters. It finds the stored elements on demand.
 */
public final class Hdf5Dataset {
    /** An index with room for more chunks than this is searched as they are read, and not read whole beforehand. */
    private static final int FEW_CHUNKS = 256;

    private static final int FILL_NEVER = 1;

    private final Hdf5File file;
    private final ObjectHeader header;
    private final ElementType element;
    private final Dataspace dataspace;
    private final long bytes;
    private final List<Filter> filters = new ArrayList<>();
    private final List<String> filterNames = new ArrayList<>();
    private long[] extents;
    private boolean sourcesExamined;
    private @Nullable String unreadable;

    Hdf5Dataset(Hdf5File file, AddressSpace space, ObjectHeader header) {
        this.file = file;
        this.header = header;
        element = ElementType.decode(space, header.require(space, HeaderMessage.DATATYPE));
        dataspace = Dataspace.decode(space, header.require(space, HeaderMessage.DATASPACE));
        extents = dataspace.extents();
        bytes = countBytes(extents, element.size());
        if (header.find(HeaderMessage.FILTERS) != null) {
            FilterPipeline pipeline = FilterPipeline.decode(header.require(space, HeaderMessage.FILTERS));
            for (Filter filter : pipeline.filters()) {
                String name = filter.name(pipeline.storedNames().get(filters.size()));
                filters.add(filter);
                filterNames.add(name);
                if (!filter.canDecode()) {
                    unreadable = "it needs HDF5 filter " + filter.id() + " (" + name + ")";
                }
            }
        }
    }

    /** Returns the bytes of an array, and fails if they are too many to count. */
    static long countBytes(long[] extents, int elementSize) {
        long product = elementSize;
        for (long extent : extents) {
            product = extent == 0 ? 0 : product;
        }
        for (long extent : extents) {
            if (extent > 0 && product > Long.MAX_VALUE / extent) {
                throw new UnsupportedException(
                        "its extents " + Arrays.toString(extents) + " pass the limit of 2^63 - 1 bytes");
            }
            product *= extent;
        }
        return product;
    }

    /** Returns the type of the elements. */
    public ElementType element() {
        return element;
    }

    /** Returns the file that holds the dataset. */
    public Hdf5File file() {
        return file;
    }

    /** Returns the address of the header. */
    public long address() {
        return header.address();
    }

    /**
     * Returns a digest of the type of the elements and of where they are stored. It stays the same while they are written, while
     * the dataset grows, and when it gets attributes.
     */
    public int storageDigest() {
        LayoutMessage layout = layout();
        return Arrays.hashCode(new long[] {
            element.type().name().hashCode(),
            element.size(),
            element.order().toString().hashCode(),
            Arrays.hashCode(dataspace.maxExtents()),
            filterNames.hashCode(),
            Arrays.hashCode(layout.chunkShape),
            layout.kind,
            layout.address,
            layout.size
        });
    }

    /** Returns whether nothing has been stored for the elements in this file. */
    public boolean isUnallocated() {
        return layout().address == -1;
    }

    /** Returns the extents: none for a scalar, and a single 0 for a null dataspace. */
    public long[] extents() {
        examineSources();
        return extents.clone();
    }

    /** Returns the extents in the header, which those of a virtual dataset may have outgrown. */
    long[] storedExtents() {
        return dataspace.extents().clone();
    }

    /** Returns why the elements cannot be read, or null. */
    public @Nullable String unreadable() {
        examineSources();
        return unreadable;
    }

    /** Returns whether this is a virtual dataset that can grow with its sources. */
    boolean followsItsSources() {
        boolean unlimited = false;
        for (long most : dataspace.maxExtents()) {
            unlimited |= most == Dataspace.UNLIMITED;
        }
        return unlimited && layout().kind == LayoutMessage.VIRTUAL;
    }

    private void examineSources() {
        if (!sourcesExamined && followsItsSources()) {
            try {
                extents = VirtualLayout.of(this).extents();
            } catch (AdiosException e) {
                unreadable = "its extents depend on its sources: " + e.getMessage();
            }
        }
        sourcesExamined = true;
    }

    /** Returns whether a filter makes the data smaller. */
    public boolean isCompressed() {
        for (Filter filter : filters) {
            if (filter.compresses()) {
                return true;
            }
        }
        return false;
    }

    /** Returns the filters, in the order in which a writer applies them. */
    public List<Filter> filters() {
        return List.copyOf(filters);
    }

    /** Returns the names of the filters, in the order in which a writer applies them. */
    public List<String> filterNames() {
        return List.copyOf(filterNames);
    }

    /** Returns the bytes of the string that one element of this dataset holds. */
    public byte[] string(ByteBuffer stored) {
        return element.stored().text(stored, 0, element.refersToFile() ? file.heap() : ElementHeap.NONE);
    }

    /** Returns the shape of a chunk without reading their index, or no extents if the dataset is not chunked. */
    public long[] chunkShape() {
        return layout().chunkShape;
    }

    /** Returns the address of the index of chunks, which is -1 without chunks, if that is a version 1 B-tree. */
    public OptionalLong chunkTreeAddress() {
        LayoutMessage layout = layout();
        return layout.version == 3 && layout.kind == LayoutMessage.CHUNKED
                ? OptionalLong.of(layout.address)
                : OptionalLong.empty();
    }

    /** Finds the elements, which for chunks means reading their whole index. */
    public DataLayout locate() {
        return locate(Long.MAX_VALUE);
    }

    /** Finds the elements, but leaves a large index of chunks to be searched by whoever reads them. */
    public DataLayout locateOnDemand() {
        return locate(FEW_CHUNKS);
    }

    private DataLayout locate(long mostChunks) {
        LayoutMessage layout = layout();
        if (layout.kind == LayoutMessage.VIRTUAL) {
            return new DataLayout.OnDemand(
                    header.address(), VirtualLayout.of(this).chunkShape(), true);
        } else if (layout.kind == LayoutMessage.CHUNKED) {
            Hdf5ChunkIndex index = chunkIndex(extents);
            return index.chunkCount() > mostChunks
                    ? new DataLayout.OnDemand(header.address(), layout.chunkShape, false)
                    : index.find(0, index.chunkCount());
        }
        try {
            if (header.find(HeaderMessage.EXTERNAL_FILES) != null) {
                AddressSpace space = new AddressSpace(file);
                return new DataLayout.External(
                        ExternalSegment.decodeAll(space, header.require(space, HeaderMessage.EXTERNAL_FILES), bytes));
            } else if (layout.address != -1 && layout.size != -1 && layout.size != bytes) {
                throw new DamagedException("it has %s bytes, but its extents need %s".formatted(layout.size, bytes));
            }
        } catch (RuntimeException e) {
            throw file.failure(what(), e);
        }
        return layout.address == -1
                ? new DataLayout.Unwritten(fillValue())
                : new DataLayout.Contiguous(layout.address < 0 ? layout.address : file.base() + layout.address);
    }

    /** Returns whether this dataset can be the one for which a location was made earlier. */
    public boolean fits(DataLayout.OnDemand location, int ndim) {
        return dataspace.extents().length == ndim
                && (location.isVirtual()
                        ? layout().kind == LayoutMessage.VIRTUAL
                        : Arrays.equals(chunkShape(), location.chunkShape()));
    }

    /** Returns the index of a chunked dataset. It numbers the chunks by the given extents, which the dataset has or once had. */
    public Hdf5ChunkIndex chunkIndex(long[] numberedExtents) {
        LayoutMessage layout = layout();
        long chunkBytes;
        try {
            chunkBytes = Math.multiplyExact(Box.ofCount(layout.chunkShape).elementCount(), element.size());
            if (chunkBytes == 0 || layout.chunkShape.length != extents.length || extents.length == 0) {
                throw new DamagedException("it cannot have chunks of " + Arrays.toString(layout.chunkShape));
            }
        } catch (RuntimeException e) {
            throw file.failure(what(), e);
        }
        Dataspace numbered = new Dataspace(numberedExtents, dataspace.maxExtents());
        return new Hdf5ChunkIndex(file, what(), layout, numbered, chunkBytes, filters, fillValue());
    }

    /** Returns the mappings of a virtual dataset. */
    List<VirtualMapping> mappings() {
        LayoutMessage layout = layout();
        AddressSpace space = new AddressSpace(file);
        return layout.address == -1
                ? List.of()
                : VirtualMapping.decodeAll(
                        space,
                        new GlobalHeap(space, layout.address)
                                .object(layout.heapIndex)
                                .slice()
                                .order(ByteOrder.LITTLE_ENDIAN));
    }

    String what() {
        return "the dataset at address " + header.address();
    }

    private LayoutMessage layout() {
        try {
            ObjectHeader.Message message = header.find(HeaderMessage.LAYOUT);
            if (message == null) {
                throw new DamagedException("its header does not say where its elements are");
            }
            return new LayoutMessage(new AddressSpace(file), message);
        } catch (RuntimeException e) {
            throw file.failure(what(), e);
        }
    }

    /** Returns what an element that was never written reads as: one element, or a single zero. */
    public byte[] fillValue() {
        try {
            ByteBuffer value = storedFillValue(new AddressSpace(file));
            return value == null || value.getInt() != element.size()
                    ? new byte[1]
                    : ElementArray.decode(DataType.INT8, AddressSpace.take(value, element.size()));
        } catch (RuntimeException e) {
            throw file.failure("the fill value of " + what(), e);
        }
    }

    /** Returns the fill value's size and bytes, or null if there is none or it is never to be used. */
    private @Nullable ByteBuffer storedFillValue(AddressSpace space) {
        if (header.find(HeaderMessage.FILL_VALUE) == null) {
            return header.find(HeaderMessage.OLD_FILL_VALUE) == null
                    ? null
                    : header.require(space, HeaderMessage.OLD_FILL_VALUE);
        }
        ByteBuffer message = header.require(space, HeaderMessage.FILL_VALUE);
        boolean recent = message.get(0) == 3;
        boolean defined = recent ? (message.get(1) & 32) != 0 : message.get(3) != 0;
        int fillTime = recent ? message.get(1) >> 2 & 3 : message.get(2);
        // HDF5 fills the gaps of a virtual dataset whatever the time says.
        boolean applies = defined && (fillTime != FILL_NEVER || layout().kind == LayoutMessage.VIRTUAL);
        return applies ? message.position(recent ? 2 : 4) : null;
    }
}

package org.jadios.hdf5.lib;

import static hdf.hdf5lib.HDF5Constants.H5P_DEFAULT;
import static hdf.hdf5lib.HDF5Constants.H5S_ALL;

import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import hdf.hdf5lib.exceptions.HDF5Exception;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.bytedeco.hdf5.global.hdf5;
import org.bytedeco.javacpp.BytePointer;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.storage.StoragePath;

/** The group of a step that is being written. No link leads to it until {@link SteppedFile#publish}. */
public final class StepGroup {
    /** A dataset up to this size lies in its header, which saves a write. */
    private static final int COMPACT_BYTES = 8192;

    private final StoragePath path;
    private final LongConsumer reserve;
    private final NativeHandles open = new NativeHandles();
    private final Map<String, Long> groups = new HashMap<>();
    private final Map<String, Long> chunked = new HashMap<>();
    private final long groupCreation;
    private final long linking;
    private final long id;

    StepGroup(StoragePath path, long file, List<Attribute> attributes, LongConsumer reserve) {
        this.path = path;
        this.reserve = reserve;
        groupCreation = open.properties(HDF5Constants.H5P_GROUP_CREATE);
        // Selects the newer kind of group. The older would take a node as wide as the root's.
        H5.H5Pset_link_creation_order(groupCreation, HDF5Constants.H5P_CRT_ORDER_TRACKED);
        H5.H5Pset_obj_track_times(groupCreation, false);
        // Allows attributes of more than 64 KiB.
        H5.H5Pset_attr_creation_order(groupCreation, HDF5Constants.H5P_CRT_ORDER_TRACKED);
        linking = open.properties(HDF5Constants.H5P_LINK_CREATE);
        H5.H5Pset_char_encoding(linking, HDF5Constants.H5T_CSET_UTF8);
        id = open.keep(H5.H5Gcreate_anon(file, groupCreation, H5P_DEFAULT), H5::H5Gclose);
        // The library deletes an unlinked group as it closes it, unless its count of links rose from 0. A header that
        // a large step pushed out of the cache comes back with a count of 1, so the count has to rise at once.
        H5.H5Oincr_refcount(id);
        attributes.forEach(attribute -> Utf8NameCalls.writeAttribute(id, attribute));
    }

    long id() {
        return id;
    }

    /** Creates a contiguous dataset and leaves its bytes to the caller. Returns their offset, or -1 for none. */
    public long allocate(String name, DataType<?, ?> type, long[] extents, List<Attribute> attributes) {
        return NativeLibrary.call("create '" + name + "' in", path, ids -> {
            long creation = creation(ids);
            H5.H5Pset_alloc_time(creation, HDF5Constants.H5D_ALLOC_TIME_EARLY);
            H5.H5Pset_fill_time(creation, HDF5Constants.H5D_FILL_TIME_NEVER);
            long dataset = create(ids, name, ids.type(type, 0), ids.space(extents), creation, attributes);
            return Box.ofCount(extents).elementCount() == 0 ? -1 : H5.H5Dget_offset(dataset);
        });
    }

    /** Creates a chunked dataset, deflated unless the level is negative, that {@link #writeChunk} fills. */
    public void createChunked(
            String name, DataType<?, ?> type, ChunkGrid tiles, int level, boolean shuffle, List<Attribute> attributes) {
        NativeLibrary.run("create '" + name + "' in", path, ids -> {
            long creation = creation(ids);
            H5.H5Pset_chunk(creation, tiles.chunkShape().length, tiles.chunkShape());
            if (shuffle) {
                H5.H5Pset_shuffle(creation);
            }
            if (level >= 0) {
                H5.H5Pset_deflate(creation, level);
            }
            chunked.put(name, create(open, name, ids.type(type, 0), ids.space(tiles.extents()), creation, attributes));
        });
    }

    /** Stores the remaining bytes of a direct buffer as the chunk at an index, already filtered. Thread-safe. */
    public void writeChunk(String name, long[] index, ByteBuffer bytes) {
        NativeLibrary.run("write '" + name + "' to", path, ids -> {
            long dataset = Objects.requireNonNull(chunked.get(name));
            // A failure here comes with its reason, and leaves no room allocated that the library cannot free.
            reserve.accept(bytes.remaining());
            if (hdf5.H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, index, bytes.remaining(), new BytePointer(bytes.slice()))
                    < 0) {
                throw new HDF5Exception("a chunk could not be written");
            }
        });
    }

    /** Creates a dataset with its elements. */
    public void write(String name, long[] extents, ElementBytes cells, List<Attribute> attributes) {
        NativeLibrary.run("write '" + name + "' to", path, ids -> {
            long creation = creation(ids);
            int length = cells.bytes().length;
            if (length > 0 && length <= COMPACT_BYTES) {
                H5.H5Pset_layout(creation, HDF5Constants.H5D_COMPACT);
            }
            long type = ids.type(cells.type(), cells.size());
            long dataset = create(ids, name, type, ids.space(extents), creation, attributes);
            if (length > 0) {
                H5.H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, cells.bytes());
            }
        });
    }

    private static long creation(NativeHandles ids) {
        long creation = ids.properties(HDF5Constants.H5P_DATASET_CREATE);
        H5.H5Pset_obj_track_times(creation, false);
        // Selects the newer kind of header, which has a checksum.
        H5.H5Pset_attr_creation_order(creation, HDF5Constants.H5P_CRT_ORDER_TRACKED);
        return creation;
    }

    private long create(
            NativeHandles ids, String name, long type, long space, long creation, List<Attribute> attributes) {
        int slash = name.lastIndexOf('/');
        long parent = group(name.substring(0, Math.max(0, slash)));
        long dataset = Utf8NameCalls.createDataset(parent, name.substring(slash + 1), type, space, linking, creation);
        ids.keep(dataset, H5::H5Dclose);
        attributes.forEach(attribute -> Utf8NameCalls.writeAttribute(dataset, attribute));
        return dataset;
    }

    private long group(String name) {
        Long group = name.isEmpty() ? Long.valueOf(id) : groups.get(name);
        if (group == null) {
            int slash = name.lastIndexOf('/');
            long parent = group(name.substring(0, Math.max(0, slash)));
            group = open.keep(
                    Utf8NameCalls.createGroup(parent, name.substring(slash + 1), linking, groupCreation), H5::H5Gclose);
            groups.put(name, group);
        }
        return group;
    }

    /** Closes the group and frees its room, unless a link was made. */
    void close() {
        try (open) {
            H5.H5Odecr_refcount(id);
        }
    }
}

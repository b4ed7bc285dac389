package org.jadios.hdf5.lib;

import static hdf.hdf5lib.HDF5Constants.H5P_DEFAULT;

import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.storage.BufferPool;
import org.jadios.storage.FilePool;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * A file's structure, as one rank keeps it through the native library.
 *
 * <p>A step is published by three flushes: of its unlinked group, of the link, and of {@code NumSteps}. The last is the
 * commit. The second would be a risk to earlier steps if the root had to grow, because the library updates it in place
 * before it records the new end of the file; so the root is created wide enough for 2048 steps.
 */
public final class SteppedFile implements AutoCloseable {
    private static final int ROOT_HEAP_BYTES = 32 * 1024;
    /** Larger datasets start at a multiple of a piece, which lets the page cache take each in one large page. */
    private static final int ALIGNED_FROM = 8 << 20;

    private static final int SUPERBLOCK_BYTES = 96;

    private StoragePath path;
    private final boolean durable;
    private final long base;
    private final OutputFile bytes;
    private final long file;
    private @Nullable StepGroup step;
    private @Nullable Checkpoint checkpoint;

    /** All that an unlinked step changes of what was there before it. */
    private record Checkpoint(long size, ByteBuffer superblock) {}

    /**
     * Opens a file whose superblock is at the given offset.
     *
     * @param durable whether each flush is followed by a sync
     */
    public SteppedFile(StoragePath path, long base, boolean durable) {
        this.path = path;
        this.base = base;
        this.durable = durable;
        bytes = path.openOutput();
        try {
            file = NativeLibrary.call("open", path, ids -> {
                long access = ids.fileAccess();
                H5.H5Pset_alignment(access, ALIGNED_FROM, BufferPool.PIECE);
                // Room taken in advance is given back by a later flush, which cuts the file before it records the new
                // end.
                H5.H5Pset_meta_block_size(access, 0);
                H5.H5Pset_small_data_block_size(access, 0);
                return Utf8NameCalls.openFile(path, HDF5Constants.H5F_ACC_RDWR, access);
            });
        } catch (RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    /**
     * Replaces the file in one rename by a new one, which has the given root attributes and copies of the old one's
     * first steps.
     */
    public static void create(StoragePath path, Collection<Attribute> attributes, long copiedSteps, boolean durable) {
        StoragePath draft = Hdf5Names.draftFile(path);
        try {
            NativeLibrary.run("create", path, ids -> fill(ids, draft, path, attributes, copiedSteps));
            if (durable) {
                try (OutputFile written = draft.openOutput()) {
                    written.sync();
                }
            }
            if (path.exists()) {
                draft.copyPermissionsFrom(path);
            }
            draft.renameTo(path);
        } finally {
            draft.delete();
        }
        if (durable) {
            Objects.requireNonNull(path.parent()).syncFolder();
        }
    }

    private static void fill(
            NativeHandles ids, StoragePath draft, StoragePath old, Collection<Attribute> attributes, long copiedSteps) {
        long creation = ids.properties(HDF5Constants.H5P_FILE_CREATE);
        H5.H5Pset_local_heap_size_hint(creation, ROOT_HEAP_BYTES);
        H5.H5Pset_sym_k(creation, 16, Hdf5Names.ROOT_LEAF_K);
        H5.H5Pset_attr_creation_order(creation, HDF5Constants.H5P_CRT_ORDER_TRACKED);
        H5.H5Pset_obj_track_times(creation, false);
        long file = ids.keep(Utf8NameCalls.createFile(draft, creation, ids.fileAccess()), H5::H5Fclose);
        writeStepCount(file, copiedSteps);
        attributes.forEach(attribute -> Utf8NameCalls.writeAttribute(file, attribute));
        if (copiedSteps > 0) {
            long source =
                    ids.keep(Utf8NameCalls.openFile(old, HDF5Constants.H5F_ACC_RDONLY, ids.fileAccess()), H5::H5Fclose);
            for (long step = 0; step < copiedSteps; step++) {
                H5.H5Ocopy(source, Hdf5Names.step(step), file, Hdf5Names.step(step), H5P_DEFAULT, H5P_DEFAULT);
            }
        }
    }

    private static void writeStepCount(long file, long count) {
        if (!H5.H5Aexists(file, Hdf5Names.STEP_COUNT)) {
            Utf8NameCalls.writeAttribute(file, Attribute.of(Hdf5Names.STEP_COUNT, DataType.UINT64, count));
            return;
        }
        try (NativeHandles ids = new NativeHandles()) {
            long attribute = ids.keep(H5.H5Aopen(file, Hdf5Names.STEP_COUNT, H5P_DEFAULT), H5::H5Aclose);
            H5.H5Awrite(
                    attribute,
                    HDF5Constants.H5T_STD_U64LE,
                    ElementBytes.of(new long[] {count}).bytes());
        }
    }

    /** Notes that the file has been renamed. */
    public void moved(StoragePath target) {
        path = target;
    }

    /** Sets the number of steps, and cuts off what lies past the file's recorded end. */
    public void setStepCount(long count) {
        NativeLibrary.run("count the steps of", path, ids -> {
            writeStepCount(file, count);
            flush();
        });
    }

    /** Removes the group of a step that is not counted. */
    public void delete(long number) {
        NativeLibrary.run("drop a step of", path, ids -> H5.H5Ldelete(file, Hdf5Names.step(number), H5P_DEFAULT));
    }

    /** Returns the file's bytes, for writing beside the library. */
    public OutputFile bytes() {
        return bytes;
    }

    /** Creates the next step's group, with the given attributes. */
    public StepGroup beginStep(List<Attribute> attributes) {
        ByteBuffer superblock = ByteBuffer.allocate(SUPERBLOCK_BYTES);
        try (FilePool pool = new FilePool(1)) {
            pool.read(path, base, superblock);
        }
        checkpoint = new Checkpoint(bytes.size(), superblock.flip());
        StepGroup group = NativeLibrary.call(
                "begin a step in", path, ids -> new StepGroup(path, file, attributes, this::reserve));
        step = group;
        return group;
    }

    /** Marks the step, whose data must be written, and makes it the file's last. */
    public void publish(long number, StepMark mark) {
        StepGroup group = Objects.requireNonNull(step);
        NativeLibrary.run("commit a step to", path, ids -> {
            Utf8NameCalls.writeAttribute(group.id(), mark.toAttribute());
            // The library records the end before it extends the file, and refuses a file shorter than its record.
            bytes.truncate(reserve(0));
            flush();
            // The root's first node is allocated with the first link.
            checkpoint = null;
            H5.H5Olink(group.id(), file, Hdf5Names.step(number), H5P_DEFAULT, H5P_DEFAULT);

            step = null;
            group.close();
            flush();
            writeStepCount(file, number + 1);
            flush();
        });
    }

    /** Makes the file long enough for all that is allocated and some bytes more, and returns that length. */
    private long reserve(long more) {
        long end = H5.H5Fget_filesize(file) + more;
        if (end > bytes.size()) {
            bytes.write(end - 1, ByteBuffer.allocate(1));
        }
        return end;
    }

    private void flush() {
        H5.H5Fflush(file, HDF5Constants.H5F_SCOPE_LOCAL);
        if (durable) {
            bytes.sync();
        }
    }

    /** Closes the file. If a step was begun and not linked, as on a full disk, the file becomes what it was before. */
    @Override
    public void close() {
        Checkpoint before = checkpoint;
        try (bytes) {
            NativeLibrary.run("close", path, ids -> {
                ids.keep(file, H5::H5Fclose);
                if (step != null) {
                    // Leaves the library nothing to write. If its close fails, it crashes when the process ends.
                    step.close();
                }
            });
        } catch (AdiosException e) {
            if (before == null) {
                throw e;
            }
            // The failure that ended the step was reported, and nothing of the step is kept.
        } finally {
            if (before != null) {
                restore(before);
            }
        }
    }

    private void restore(Checkpoint before) {
        boolean interrupted = Thread.interrupted();
        try (OutputFile fresh = path.openOutput()) {
            fresh.write(base, before.superblock.rewind());
            fresh.truncate(before.size);
            if (fresh.size() < before.size) {
                fresh.write(before.size - 1, ByteBuffer.allocate(1));
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}

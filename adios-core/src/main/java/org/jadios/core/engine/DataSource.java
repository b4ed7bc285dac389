package org.jadios.core.engine;

import java.util.Set;
import org.jadios.storage.Storage;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/** An engine's access to the array data of one dataset, chunk by chunk, for the core's readers. Thread-safe. */
public interface DataSource extends AutoCloseable {
    /**
     * Opens one chunk that is not empty, of an array whose counts the core has checked against overflow. The core keeps
     * the chunks that it used last, so the result may hold on to tables or decoded bytes.
     */
    StoredBytes open(StoredVariable variable, long chunk);

    /**
     * Tells where a chunk that is not empty lies, if its elements are stored as they are in one range of a file. The core then
     * reads and verifies it in place of {@link #open}, and merges the ranges of all chunks, steps and gets into few requests.
     * It is asked for every chunk of a get, so it should not allocate, and seldom read.
     *
     * @param size the number of bytes of the chunk's elements
     * @return false if the chunk must be opened
     */
    default boolean locate(StoredVariable variable, long chunk, long size, StoredRange into) {
        return false;
    }

    /** Returns what a read of array data costs, or null if that is what the dataset's storage says. */
    default Storage.@Nullable Costs costs() {
        return null;
    }

    /** Returns whether the steps lie in the files of a series, which {@link MetadataSource#fileOf} names. */
    default boolean isSeries() {
        return false;
    }

    /** Takes from a message what {@link ChunkLocations#writeTo} added to it. Opens no file. */
    ChunkLocations readLocations(RankMessage.In message);

    /** Fails if the files are too short to hold the chunk. The core asks before it allocates a large array. */
    default void checkStored(StoredVariable variable, long chunk) {}

    /**
     * Fails if an array's step is no longer stored, because a writer has cut the dataset back. The core asks after each get
     * of data without checksums, which may then have been another run's, and after a get that found damage. So it must be cheap.
     */
    default void checkUnchanged(StoredVariable variable) {}

    /**
     * Returns a digest of the version of an array's file, by which another process notices an overwrite, or 0 if {@link
     * #checkUnchanged} or checksums tell it that from the locations alone.
     */
    default long version(StoredVariable variable) {
        return 0;
    }

    /** Returns which chunks of an array's grid were ever written, or null for all. Verification reads only those. */
    default long @Nullable [] storedChunks(StoredVariable variable) {
        return null;
    }

    /** Returns the names of the operators of a compressed array, as ADIOS2 or HDF5 calls them. */
    default Set<String> operators(StoredVariable variable) {
        return Set.of();
    }

    /** Returns what the elements of an array refer to, if its {@link StoredType} says that they do. */
    default ElementHeap heapOf(StoredVariable variable) {
        return ElementHeap.NONE;
    }

    @Override
    void close();
}

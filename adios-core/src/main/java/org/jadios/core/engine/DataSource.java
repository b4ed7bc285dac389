package org.jadios.core.engine;

import java.util.Set;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/** An engine's access to the array data of one dataset, chunk by chunk, for the core's readers. Thread-safe. */
public interface DataSource extends AutoCloseable {
    /**
     * Opens one chunk that is not empty, of an array whose counts the core has checked against overflow. The core keeps
     * the chunks that it used last, so the result may hold on to tables or decoded bytes.
     */
    StoredBytes open(StoredVariable variable, long chunk);

    /** Takes from a message what {@link ChunkLocations#writeTo} added to it. Opens no file. */
    ChunkLocations readLocations(RankMessage.In message);

    /** Fails if the files are too short to hold the chunk. The core asks before it allocates a large array. */
    default void checkStored(StoredVariable variable, long chunk) {}

    /**
     * Fails if an array's step is no longer stored, because a writer has cut the dataset back. The core asks after each get
     * of data without checksums, which may then have been another run's, and after a get that found damage. So it must be cheap.
     */
    default void checkUnchanged(StoredVariable variable) {}

    /** Returns which chunks of an array's grid were ever written, or null for all. Verification reads only those. */
    default long @Nullable [] storedChunks(StoredVariable variable) {
        return null;
    }

    /** Returns the names of the operators of a compressed array, as ADIOS2 or HDF5 calls them. */
    default Set<String> operators(StoredVariable variable) {
        return Set.of();
    }

    @Override
    void close();
}

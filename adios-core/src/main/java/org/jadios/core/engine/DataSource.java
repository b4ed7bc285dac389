package org.jadios.core.engine;

import java.util.Set;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/** A dataset's array data. Thread-safe. */
public interface DataSource extends AutoCloseable {
    /**
     * Opens one unit that is not empty, of an array whose counts the core has checked against overflow. The core keeps
     * recently used units, so one may hold tables or decoded bytes.
     */
    StoredBytes open(StoredVariable variable, long unit);

    /** Fails if the stored files are too short for the unit. Called before an array is allocated for it. */
    default void checkStored(StoredVariable variable, long unit) {}

    /** Returns the numbers of an array's tiles that hold stored bytes, or null for all. Verification reads only those. */
    default long @Nullable [] storedTiles(StoredVariable variable) {
        return null;
    }

    /** Returns the names of the operators of a compressed array, as ADIOS2 or HDF5 calls them. */
    default Set<String> operators(StoredVariable variable) {
        return Set.of();
    }

    @Override
    void close();
}

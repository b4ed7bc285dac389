package org.jadios.core.read;

import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.StoredBytes;

/** Where a get opens stored chunks: in this rank's own files, or through another rank that reads for it. */
interface ChunkSource {
    /** Opens one chunk of a variable as it is in the given step. */
    StoredBytes open(StoredVariable variable, long step, long chunk);

    /** Like {@link DataSource#locate}. */
    default boolean locate(StoredVariable variable, long chunk, long size, StoredRange into) {
        return false;
    }

    /** Fails if the chunk is known not to be stored in full. */
    default void checkStored(StoredVariable variable, long chunk) {}

    /** Fails if the array's step has been dropped since its metadata was read. A rank that reads for others checks for them. */
    default void checkUnchanged(StoredVariable variable) {}

    /** Like {@link #open}, for a get that takes all of the chunk, so that keeping it is unlikely to help. */
    default StoredBytes openWhole(StoredVariable variable, long step, long chunk) {
        return open(variable, step, chunk);
    }
}

package org.jadios.core.engine;

import org.jadios.core.config.Settings;
import org.jadios.storage.StoragePath;

/**
 * An engine, as {@link java.util.ServiceLoader} finds it. It knows bytes, not rules: it stores a checked step and finds
 * stored blocks. Creating one and calling {@link #recognizes} loads no large library.
 *
 * <p>An engine's failures name the file and offset. The core adds the dataset, variable, step and rank.
 */
public interface Format {
    /** Returns {@code BP5}, {@code BP4}, {@code BP3} or {@code HDF5}. */
    String name();

    /** Returns whether the content at the path is of this format. False for a path that does not exist. */
    boolean recognizes(StoragePath dataset);

    /**
     * Returns whether a new dataset may take the place of what is at the path although it is not {@linkplain #recognizes
     * recognized}: what a writer left that died while it opened, or an older format that has the same files.
     */
    default boolean canReplace(StoragePath dataset) {
        return false;
    }

    /** Opens the metadata. A rank other than 0 does so only if it needs a step that was not loaded for it. */
    MetadataSource openMetadata(StoragePath dataset, Settings settings);

    /** Prepares to read array data, and opens no file yet. */
    DataSource openData(StoragePath dataset, Settings settings);

    /** Creates or continues a dataset. Collective; a rank that fails just throws, and the core tells the others. */
    StepSink openSink(WriteRequest request);

    /** Works out how to close a dead writer's dataset and drop its torn tail. */
    RepairPlan planRepair(StoragePath dataset);
}

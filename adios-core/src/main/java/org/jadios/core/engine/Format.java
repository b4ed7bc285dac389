package org.jadios.core.engine;

import java.util.List;
import java.util.Set;
import org.jadios.Communicator;
import org.jadios.codec.Encoder;
import org.jadios.core.config.EngineDeclaration;
import org.jadios.core.config.Settings;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The entry point of an engine: it recognizes, reads and writes datasets of one file format. An engine registers itself
 * by naming its implementation in {@code META-INF/services/org.jadios.core.engine.Format}.
 *
 * <p>An engine only stores steps that the core has checked, and finds stored blocks; the core enforces the rules that
 * all engines share. Every first open creates all formats and may call {@link #recognizes} on each, so neither may load
 * a large library.
 *
 * <p>An engine's errors name the file and offset. The core adds the dataset, variable, step and rank.
 */
public interface Format extends EngineDeclaration {
    /** Returns what a storage must be able to do for this engine to write to it. The core checks it before it writes. */
    default Set<Storage.Capability> capabilitiesForWriting() {
        return Set.of();
    }

    /**
     * Returns whether the sink can write to an {@linkplain Storage#isObjectStore object store} by itself, whatever {@link
     * #capabilitiesForWriting} says. If not, and a dataset is one file, the core has it written locally and uploads it.
     */
    default boolean writesObjects() {
        return false;
    }

    /** Returns whether the content at the path is of this format. False for a path that does not exist. */
    default boolean recognizes(StoragePath dataset) {
        return false;
    }

    /**
     * Returns whether a new dataset may take the place of what is at the path although it is not {@linkplain #recognizes
     * recognized}: what a writer left that died while it opened, or an older format that has the same files.
     */
    default boolean canReplace(StoragePath dataset) {
        return false;
    }

    /** Returns which files make up a dataset that is a folder, or null if a dataset is one file. */
    default @Nullable FolderLayout folderLayout() {
        return null;
    }

    /** Returns the declaration that a reader would see, where the format cannot keep every distinction. */
    default Declaration asStored(Declaration declaration) {
        return declaration;
    }

    /** Returns the entry point of an engine that stores nothing, or null. Such an engine overrides no method below. */
    default @Nullable Staging staging() {
        return null;
    }

    /** Opens the metadata. A rank other than 0 does so only if it needs a step that was not loaded for it. */
    default MetadataSource openMetadata(StoragePath dataset, Settings settings) {
        throw Staging.noFiles(name());
    }

    /**
     * Returns classes that a first get needs and the open does not. The core calls this on another thread, and loads them
     * there while the first dataset is being opened.
     */
    default List<Class<?>> classesOfFirstGet() {
        return List.of();
    }

    /** Like {@link #classesOfFirstGet}, for what a writer needs from opening its sink to committing a step. */
    default List<Class<?>> classesOfFirstStep() {
        return List.of();
    }

    /** Prepares to read array data, and opens no file yet. */
    default DataSource openData(StoragePath dataset, Settings settings) {
        throw Staging.noFiles(name());
    }

    /** Tells the other ranks of a stream about the steps that rank 0 has found, if they could not find the same. Collective. */
    default void shareSteps(Communicator comm) {}

    /** Creates or continues a dataset. Collective; a rank that fails just throws, and the core tells the others. */
    default StepSink openSink(WriteRequest request) {
        throw Staging.noFiles(name());
    }

    /** Returns how independent tasks write this format, or null if they cannot. */
    default @Nullable TaskFormat tasks() {
        return null;
    }

    /** Works out how to close a dead writer's dataset and drop its torn tail. */
    default RepairPlan planRepair(StoragePath dataset) {
        throw Staging.noFiles(name());
    }

    /** Lets the encoder of an operation get ready while a writer opens, if this engine will call it. */
    default void prepare(Encoder encoder) {
        encoder.prepare();
    }
}

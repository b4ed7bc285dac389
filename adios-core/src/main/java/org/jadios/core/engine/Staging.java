package org.jadios.core.engine;

import org.jadios.Communicator;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.storage.StoragePath;

/**
 * The entry point of an engine that stores nothing, and hands each step from a running writer to running readers. Its
 * dataset is only a name, so the core takes no lock, makes no draft and syncs nothing.
 */
public interface Staging {
    /**
     * Starts a writer. Collective; a rank that fails just throws, and the core tells the others.
     *
     * @param firstStep the number of its first step
     * @param comm the engine's own communicator, which the core closes
     */
    StepSink openSink(StoragePath name, long firstStep, Settings settings, Communicator comm);

    /** Attaches a reader to the writer of that name. Collective, and the engine does not keep the communicator. */
    Subscription subscribe(StoragePath name, Settings settings, Communicator comm);

    /** Returns whether anyone can ever see the steps. If so, they cannot be kept back as a draft. */
    boolean showsSteps();

    /** Returns the error for a call that needs stored files. */
    static UsageException noFiles(String engine) {
        return new UsageException("the " + engine + " engine stores nothing: use openWriter or openStream");
    }
}

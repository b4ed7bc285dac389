package org.jadios;

import java.time.Duration;

/**
 * Reads a dataset while it is being written, one step after another as the writer commits them. Calls that take no step
 * use the current one. In a file, earlier steps stay readable by their number. With the engine {@code SST} only the
 * current step can be read, and the numbers have gaps where the writer gave this reader no step.
 */
public interface StreamEngine extends ReadEngine {
    /** Moves to the next step, waiting at most the given time for it. Collective; rank 0's timeout counts. */
    StepStatus beginStep(Duration timeout);

    /** Returns the number of the step that the last {@link #beginStep} moved to. Local. */
    long currentStep();

    /**
     * Tells an {@code SST} writer that this reader is done with the current step, which the next {@link #beginStep} would
     * do too. The step can then no longer be read. On a file it has no effect. Collective.
     */
    default void releaseStep() {}
}

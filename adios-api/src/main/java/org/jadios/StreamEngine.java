package org.jadios;

import java.time.Duration;

/**
 * Reads a dataset while it is being written, one step after another as the writer commits them. Calls that take no step
 * use the current one. Earlier steps stay readable by their number.
 */
public interface StreamEngine extends ReadEngine {
    /** Moves to the next step, waiting at most the given time for it. Collective; rank 0's timeout counts. */
    StepStatus beginStep(Duration timeout);

    /** Returns the number of the step that the last {@link #beginStep} moved to. Local. */
    long currentStep();
}

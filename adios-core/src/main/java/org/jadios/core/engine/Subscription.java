package org.jadios.core.engine;

import java.time.Duration;
import org.jadios.StepStatus;

/**
 * One reading rank's attachment to the writer of a {@link Staging} engine. The reader holds one step at a time, and the
 * writer keeps that step's data until it is released. Step numbers are the writer's, so they rise but can have gaps. Only
 * rank 0 is asked for metadata, and only about the step that it holds.
 */
public interface Subscription extends MetadataSource {
    /** On rank 0: waits for the next step and holds it. Its number is then one less than {@link #stepCount}. */
    StepStatus awaitStep(Duration timeout);

    /** On rank 0: tells the writer that all ranks are done with the step that is held, if there is one. */
    void releaseStep();

    /** Returns whether this rank has lost a rank of the writer whose data it needed. */
    boolean hasLostWriter();

    /** Returns the way to this rank's array data. It is closed with the subscription. */
    DataSource data();

    /** New steps come through {@link #awaitStep} alone. */
    @Override
    default Writer refresh() {
        return Writer.RUNNING;
    }

    /** A step that is held cannot change. */
    @Override
    default long fingerprint(long step) {
        return step;
    }

    /** Disconnects this rank; on rank 0 that releases all steps. A second call does nothing. */
    @Override
    void close();
}

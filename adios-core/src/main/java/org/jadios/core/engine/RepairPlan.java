package org.jadios.core.engine;

import java.util.List;

/**
 * The changes with which an engine would repair a dataset whose writer died. The core decides whether to carry them out.
 */
public interface RepairPlan {
    /** Returns a line for each change. */
    List<String> actions();

    /** Returns the number of steps that stay. */
    long keptSteps();

    /** Returns the number of finished steps that go. */
    long droppedSteps();

    /** Makes the changes, of which there are some, and returns true; or returns false if the dataset has changed. */
    boolean carryOut();
}

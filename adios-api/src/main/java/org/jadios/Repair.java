package org.jadios;

import java.util.List;

/** A plan to repair a dataset whose writer died without closing it. Nothing changes until the plan is applied. */
public interface Repair {
    /** Returns a line for each change, or none if the dataset needs no repair. Local. */
    List<String> actions();

    /** Returns the number of steps that are kept. Local. */
    long keptSteps();

    /**
     * Returns the number of finished steps that would be dropped, because their bytes are missing or damaged. Local.
     */
    long droppedSteps();

    /** Makes the changes. Fails if they would drop a finished step, or if the dataset changed since the plan. Local. */
    void apply();

    /** Makes the changes, even if they drop finished steps. Local. */
    void applyDroppingSteps();
}

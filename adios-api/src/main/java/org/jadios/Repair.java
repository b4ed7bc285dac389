package org.jadios;

import java.util.List;

/** What would make a dead writer's dataset whole again. Nothing changes until it is applied. */
public interface Repair {
    /** Returns a line for each change, or none if the dataset needs no repair. */
    List<String> actions();

    /** Returns the number of steps that stay. */
    long keptSteps();

    /** Returns the number of finished steps that would go, because their bytes are missing or damaged. */
    long droppedSteps();

    /** Makes the changes. Fails if they would drop a finished step, or if the dataset changed since the plan. */
    void apply();

    /** Makes the changes, even if they drop finished steps. */
    void applyDroppingSteps();
}

package org.jadios;

import java.util.List;

/** What would make a dead writer's dataset whole again. Nothing changes until it is applied. */
public interface Repair {
    /** Returns a line for each change, or none if the dataset needs no repair. Local. */
    List<String> actions();

    /** Returns the number of steps that stay. Local. */
    long keptSteps();

    /** Returns the number of finished steps that would go, because their bytes are missing or damaged. Local. */
    long droppedSteps();

    /** Makes the changes. Fails if they would drop a finished step, or if the dataset changed since the plan. Local. */
    void apply();

    /** Makes the changes, even if they drop finished steps. Local. */
    void applyDroppingSteps();
}

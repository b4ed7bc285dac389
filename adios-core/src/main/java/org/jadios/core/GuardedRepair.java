package org.jadios.core;

import java.util.List;
import org.jadios.AdiosException;
import org.jadios.Repair;
import org.jadios.UsageException;
import org.jadios.core.engine.RepairPlan;
import org.jadios.storage.StoragePath;

/** An engine's plan, which drops finished steps only when told to. */
record GuardedRepair(StoragePath dataset, RepairPlan plan) implements Repair {
    @Override
    public List<String> actions() {
        return List.copyOf(plan.actions());
    }

    @Override
    public long keptSteps() {
        return plan.keptSteps();
    }

    @Override
    public long droppedSteps() {
        return plan.droppedSteps();
    }

    @Override
    public void apply() {
        if (droppedSteps() > 0) {
            throw new UsageException(("Repairing %s would drop %s finished step(s), whose bytes are missing or damaged:"
                            + " use applyDroppingSteps to allow that")
                    .formatted(dataset, droppedSteps()));
        }
        applyDroppingSteps();
    }

    @Override
    public void applyDroppingSteps() {
        if (!plan.actions().isEmpty() && !plan.carryOut()) {
            throw new AdiosException("Cannot repair " + dataset + ": it has changed since the repair was planned");
        }
    }
}

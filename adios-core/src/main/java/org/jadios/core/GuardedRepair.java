package org.jadios.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jadios.AdiosException;
import org.jadios.Repair;
import org.jadios.UsageException;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.RepairPlan;
import org.jadios.core.publish.DatasetPaths;
import org.jadios.core.publish.DatasetView;
import org.jadios.core.publish.LeftoverRepair;
import org.jadios.core.publish.ObjectLeftovers;
import org.jadios.core.publish.Ownership;
import org.jadios.storage.StoragePath;

/**
 * A repair as users get it: the engine's plan, after the core has cleared up what a dead writer left of a replacement. It
 * drops finished steps only when told to, and never changes a hard-linked copy.
 */
final class GuardedRepair implements Repair {
    private final StoragePath dataset;
    private final Format format;
    private final DatasetPaths paths;
    private final List<String> preparations;
    private final RepairPlan plan;

    private GuardedRepair(StoragePath dataset) {
        this.dataset = dataset;
        StoragePath published = DatasetView.published(dataset).path(dataset);
        format = Formats.of(published);
        plan = format.planRepair(published);
        paths = DatasetPaths.of(format, dataset);
        preparations = Ownership.preparations(paths);
    }

    /** Plans the repair of a dataset, or in an object store the removal of what its first writer left without publishing it. */
    static Repair of(StoragePath dataset) {
        Optional<DatasetPaths> missing = ObjectLeftovers.ofMissing(dataset, Formats.all());
        return missing.isPresent() ? new LeftoverRepair(missing.get()) : new GuardedRepair(dataset);
    }

    @Override
    public List<String> actions() {
        List<String> actions = new ArrayList<>(preparations);
        actions.addAll(plan.actions());
        return List.copyOf(actions);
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
        if (actions().isEmpty()) {
            return;
        }
        RepairPlan current = plan;
        if (!preparations.isEmpty() || paths.hasHardLinks()) {
            Ownership ownership = Ownership.take(paths, true, 1);
            try {
                ownership.unshare();
                ownership.clearObjects();
            } finally {
                ownership.releaseUnchanged();
            }
            // The files have new names or are new copies, which the first plan would take for a change.
            current = format.planRepair(dataset);
        }
        if (current.keptSteps() != keptSteps()
                || current.droppedSteps() != droppedSteps()
                || (!current.actions().isEmpty() && !current.carryOut())) {
            throw new AdiosException("Cannot repair " + dataset + ": it has changed since the repair was planned");
        }
    }
}

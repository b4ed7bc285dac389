package org.jadios.core.publish;

import java.util.ArrayList;
import java.util.List;
import org.jadios.AdiosException;
import org.jadios.Repair;
import org.jadios.storage.WriterLock;

/** The repair of a dataset in an object store whose writer died before it had published anything. It leaves nothing. */
public final class LeftoverRepair implements Repair {
    private final DatasetPaths paths;
    private final List<String> actions;

    /** Works out the repair, and changes nothing. */
    public LeftoverRepair(DatasetPaths paths) {
        this.paths = paths;
        actions = new ArrayList<>(Ownership.preparations(paths));
        if (WriterLock.abandoned(paths.lockFile())) {
            actions.add("remove the dead writer's " + paths.lockFile().name());
        } else if (paths.lockFile().exists()) {
            throw new AdiosException("a writer has it open");
        }
    }

    @Override
    public List<String> actions() {
        return List.copyOf(actions);
    }

    @Override
    public long keptSteps() {
        return 0;
    }

    @Override
    public long droppedSteps() {
        return 0;
    }

    @Override
    public void apply() {
        Ownership ownership = Ownership.take(paths, true, 1);
        try {
            if (ownership.hasDataset()) {
                throw new AdiosException(
                        "Cannot repair " + paths.dataset() + ": it has changed since the repair was planned");
            }
            ownership.clearObjects();
        } catch (RuntimeException | Error e) {
            ownership.releaseAfter(e);
            throw e;
        }
        ownership.release(true);
    }

    @Override
    public void applyDroppingSteps() {
        apply();
    }
}

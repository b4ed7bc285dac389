package org.jadios.hdf5;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.LockFiles;
import org.jadios.core.engine.RepairPlan;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.read.Hdf5Metadata;
import org.jadios.hdf5.read.Recovery;
import org.jadios.hdf5.read.RootGroup;
import org.jadios.hdf5.write.StructureWriter;
import org.jadios.storage.FileStatus;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterLock;
import org.jspecify.annotations.Nullable;

/**
 * Plans the repair of an HDF5 file whose writer died or that was truncated. The repair is one commit, after which other
 * programs read the same steps as jadios does.
 */
final class Hdf5Repair implements RepairPlan {
    private final StoragePath path;
    private final @Nullable FileStatus planned;
    private final long kept;
    private final long dropped;
    private final List<String> actions = new ArrayList<>();
    private final boolean changesFile;

    Hdf5Repair(StoragePath dataset) {
        path = dataset.realPath();
        StoragePath lock = LockFiles.beside(path);
        boolean died = WriterLock.abandoned(lock);
        if (!died && lock.exists()) {
            throw new AdiosException("Cannot repair " + dataset + ": a writer has it open");
        }
        planned = path.status();
        try (Hdf5Metadata metadata = new Hdf5Metadata(path, false)) {
            Recovery found = metadata.state();
            RootGroup root = found.steps().root();
            if (root.file().isTruncated() && !root.isStepped()) {
                throw new UnsupportedException(
                        "Cannot repair " + dataset + ": it is truncated, and has no steps to drop");
            }
            kept = found.wholeSteps();
            dropped = Math.max(0, found.recordedSteps() - kept);
            if (found.damage() != null || found.fellBack()) {
                actions.add("make %s end after its first %s step(s)%s"
                        .formatted(
                                path,
                                kept,
                                found.damage() == null
                                        ? ", which are those that reached the disk"
                                        : ": " + found.damage()));
            } else if (metadata.isMarkedOpen()) {
                actions.add("mark " + path + " as closed");
            }
            planClearingUp(root);
            changesFile = !actions.isEmpty();
            if (changesFile && path.storage().isObjectStore()) {
                throw new UnsupportedException("Cannot repair " + dataset
                        + ": an object cannot be changed in place. Download it, repair the copy, and upload that");
            }
            if (changesFile) {
                StructureWriter.checkWritable(root.file());
            }
        }
        if (died) {
            actions.add("remove the dead writer's lock " + lock);
        }
    }

    private void planClearingUp(RootGroup root) {
        Hdf5File file = root.file();
        if (file.stamp() != null) {
            if (file.size() > file.recordedSize()) {
                actions.add("remove the last %s bytes of %s, which belong to no whole step"
                        .formatted(file.size() - file.recordedSize(), path));
            }
            return;
        }
        if (!root.isStepped()) {
            return;
        }
        if (!root.isCounted()) {
            actions.add("set " + Hdf5Names.STEP_COUNT + " to " + kept);
        }
        root.groupsFrom(root.stepCount())
                .forEach(step -> actions.add("remove the unfinished group " + Hdf5Names.step(step)));
        if (root.hasTornLink()) {
            actions.add("remove the half-written link of an unfinished step");
        }
        if (file.isTruncated()) {
            root.links().keySet().stream()
                    .filter(name -> Hdf5Names.stepOf(name) < 0)
                    .forEach(name -> actions.add("remove /" + name + ", which may be incomplete"));
        }
    }

    @Override
    public List<String> actions() {
        return actions;
    }

    @Override
    public long keptSteps() {
        return kept;
    }

    @Override
    public long droppedSteps() {
        return dropped;
    }

    @Override
    public boolean carryOut() {
        return WriterLock.whileHolding(LockFiles.beside(path), path, () -> {
            if (!Objects.equals(path.status(), planned)) {
                return false;
            }
            if (changesFile) {
                try (Hdf5Metadata metadata = new Hdf5Metadata(path, false)) {
                    StructureWriter.repair(metadata.state(), kept);
                }
            }
            return true;
        });
    }
}

package org.jadios.hdf5;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.RepairPlan;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.lib.SteppedFile;
import org.jadios.hdf5.read.Hdf5Metadata;
import org.jadios.hdf5.read.RootGroup;
import org.jadios.hdf5.write.StepTruncation;
import org.jadios.storage.FileStatus;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterLock;
import org.jspecify.annotations.Nullable;

/**
 * Clears up after a dead writer, in place. Of a file that was cut short within its steps, the whole ones are copied to a
 * new file, which is no longer than they need.
 */
final class Hdf5Repair implements RepairPlan {
    private final StoragePath path;
    private final @Nullable FileStatus state;
    private final long kept;
    private final long dropped;
    private final List<String> actions = new ArrayList<>();

    Hdf5Repair(StoragePath dataset) {
        path = Hdf5Names.target(dataset);
        StoragePath lock = Hdf5Names.lockFile(path);
        boolean died = WriterLock.abandoned(lock);
        if (!died && lock.exists()) {
            throw new AdiosException("Cannot repair " + dataset + ": a writer has it open");
        }
        state = state();
        try (Hdf5Metadata metadata = new Hdf5Metadata(path, false)) {
            RootGroup root = metadata.root();
            if (root.isTruncated() && !root.isStepped()) {
                throw new UnsupportedException(
                        "Cannot repair " + dataset + ": it is truncated, and has no steps to drop");
            }
            kept = root.isTruncated() ? metadata.wholeSteps() : root.stepCount();
            dropped = root.stepCount() - kept;
            if (dropped > 0) {
                actions.add("rewrite %s, which is truncated, with its first %s of %s steps"
                        .formatted(path, kept, root.stepCount()));
            } else if (root.isStepped()) {
                planInPlace(root, died);
            }
        }
        if (died) {
            actions.add("remove the dead writer's lock " + lock);
        }
    }

    private void planInPlace(RootGroup root, boolean died) {
        long tail = root.file().size() - root.file().recordedSize();
        if (tail < 0) {
            actions.add("lengthen " + path + " by the " + -tail + " bytes that it lacks after its last step");
        }
        if (!root.isCounted()) {
            actions.add("set " + Hdf5Names.STEP_COUNT + " to " + kept);
        }
        root.groupsFrom(kept).forEach(step -> actions.add("remove the unfinished group " + Hdf5Names.step(step)));
        if (root.hasTornLink()) {
            actions.add("remove the half-written link of an unfinished step");
        }
        if (tail > 0 && died) {
            actions.add("cut " + tail + " bytes of an unfinished step from the end of " + path);
        }
    }

    private @Nullable FileStatus state() {
        return path.status();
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
        return WriterLock.whileHolding(Hdf5Names.lockFile(path), path, () -> {
            if (!Objects.equals(state(), state)) {
                return false;
            }
            Hdf5Names.draftFile(path).delete();
            try (Hdf5Metadata metadata = new Hdf5Metadata(path, false)) {
                RootGroup root = metadata.root();
                if (kept == 0 && (dropped > 0 || root.file().hasWideRoot())) {
                    SteppedFile.create(path, root.attributes().values(), 0, true);
                } else if (dropped > 0) {
                    copyWholeSteps(root);
                } else if (root.isStepped()) {
                    StepTruncation.keep(root, kept, true);
                }
            }
            return true;
        });
    }

    /** The library opens only a file of the recorded length. A copy that fails leaves the file as short as it was. */
    private void copyWholeSteps(RootGroup root) {
        try (OutputFile old = path.openOutput()) {
            try {
                old.write(root.file().recordedSize() - 1, ByteBuffer.allocate(1));
                SteppedFile.create(path, root.attributes().values(), kept, true);
            } finally {
                old.truncate(root.file().size());
            }
        }
    }
}

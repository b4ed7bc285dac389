package org.jadios.hdf5;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.Repair;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.aggregation.OutputFile;
import org.jadios.aggregation.Storage;
import org.jadios.aggregation.WriterLock;
import org.jadios.hdf5.layout.Names;
import org.jadios.hdf5.lib.SteppedFile;
import org.jadios.hdf5.read.Hdf5Metadata;
import org.jadios.hdf5.read.Root;

/**
 * Clears up after a dead writer, in place. A file that was cut short has links to objects that are gone, which HDF5
 * cannot remove, so its whole steps are copied to a new file instead.
 */
final class Hdf5Repair implements Repair {
    private final Path path;
    private final List<Object> state;
    private final Root root;
    private final long kept;
    private final List<String> actions = new ArrayList<>();

    Hdf5Repair(Path dataset) {
        path = Names.target(dataset);
        Path lock = Names.lockFile(path);
        boolean died = WriterLock.abandoned(lock);
        if (!died && Files.exists(lock)) {
            throw new AdiosException("Cannot repair " + dataset + ": a writer has it open");
        }
        state = state();
        try (Hdf5Metadata metadata = new Hdf5Metadata(path, false)) {
            root = metadata.root();
            kept = root.isCut() ? wholeSteps(metadata) : root.stepCount();
        }
        if (root.isCut() && !root.isStepped()) {
            throw new UnsupportedException("Cannot repair " + dataset + ": it is cut short, and has no steps to drop");
        }
        long tail = root.file().size() - root.file().recordedSize();
        if (root.isCut()) {
            actions.add("rewrite %s, which is cut short, with its first %s of %s steps"
                    .formatted(path, kept, root.stepCount()));
        } else if (root.isStepped()) {
            if (!root.isCounted()) {
                actions.add("set " + Names.STEP_COUNT + " to " + kept);
            }
            root.groupsFrom(kept).forEach(step -> actions.add("remove the unfinished group " + Names.step(step)));
            if (tail > 0 && died) {
                actions.add("cut " + tail + " bytes of an unfinished step from the end of " + path);
            }
        }
        if (died) {
            actions.add("remove the dead writer's lock " + lock);
        }
    }

    private static long wholeSteps(Hdf5Metadata metadata) {
        long step = 0;
        try {
            for (; step < metadata.stepCount(); step++) {
                metadata.checkWhole(step);
            }
        } catch (DamagedException e) {
            // This step is the first to go.
        }
        return step;
    }

    private List<Object> state() {
        try {
            return List.of(Storage.identity(path), Files.size(path), Files.getLastModifiedTime(path));
        } catch (IOException e) {
            throw Storage.failure("examine", path, e);
        }
    }

    @Override
    public List<String> actions() {
        return List.copyOf(actions);
    }

    @Override
    public long keptSteps() {
        return kept;
    }

    @Override
    public long droppedSteps() {
        return root.stepCount() - kept;
    }

    @Override
    public void apply() {
        if (droppedSteps() > 0) {
            throw new UsageException("Repairing %s would drop %s finished steps: use applyDroppingSteps to allow that"
                    .formatted(path, droppedSteps()));
        }
        applyDroppingSteps();
    }

    @Override
    @SuppressWarnings("try")
    public void applyDroppingSteps() {
        if (actions.isEmpty()) {
            return;
        }
        try (WriterLock lock = WriterLock.acquire(Names.lockFile(path), path)) {
            if (!state().equals(state)) {
                throw new AdiosException("Cannot repair " + path + ": it changed after the repair was planned");
            }
            Storage.delete(Names.draftFile(path));
            if (root.isCut() && kept > 0) {
                copyWholeSteps();
            } else if (root.isCut() || (kept == 0 && root.file().hasWideRoot())) {
                SteppedFile.create(path, root.attributes().values(), 0, true);
            } else if (root.isStepped()) {
                try (SteppedFile file = new SteppedFile(path, root.file().base(), true)) {
                    file.keep(kept, root.groupsFrom(kept));
                }
            }
        }
    }

    /** The library opens only a file of the recorded length. A copy that fails leaves the file as short as it was. */
    private void copyWholeSteps() {
        try (OutputFile old = OutputFile.open(path)) {
            try {
                old.write(root.file().recordedSize() - 1, ByteBuffer.allocate(1));
                SteppedFile.create(path, root.attributes().values(), kept, true);
            } finally {
                old.truncate(root.file().size());
            }
        }
    }
}

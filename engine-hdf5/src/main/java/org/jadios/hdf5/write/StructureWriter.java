package org.jadios.hdf5.write;

import java.util.Optional;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.WriteRequest;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.read.FileSteps;
import org.jadios.hdf5.read.Hdf5Metadata;
import org.jadios.hdf5.read.JournalSteps;
import org.jadios.hdf5.read.Recovery;
import org.jadios.hdf5.read.RootGroup;
import org.jadios.hdf5.read.StepGroups;
import org.jadios.storage.FileStatus;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Rank 0's part of an HDF5 writer: it creates or continues the file, and writes everything in it but the arrays' elements. */
public final class StructureWriter implements AutoCloseable {
    private final OutputFile file;
    private final LayoutWriter layout;
    private final CommitWriter commits;
    private final long keptSteps;

    /** The file as it was at the open, if the layout goes on reading its links. */
    private @Nullable Hdf5Metadata earlier;

    private StructureWriter(OutputFile file, LayoutWriter layout, CommitWriter commits, long keptSteps) {
        this.file = file;
        this.layout = layout;
        this.commits = commits;
        this.keptSteps = keptSteps;
    }

    /** Creates the file, or continues it. Everything that can be refused is checked before the first write. */
    static StructureWriter open(WriteRequest request) {
        StoragePath path = request.dataset();
        Settings settings = request.settings();
        FileStatus status = path.status();
        Optional<Hdf5Layout> asked = settings.get(Hdf5Layout.PARAMETER);
        if (!request.append() || status == null || status.size() == 0) {
            LayoutWriter layout = switch (asked.orElse(Hdf5Layout.forFileName(request.name()))) {
                case STEPS -> new StepsLayoutWriter(NodeWidths.DEFAULT);
                case PLAIN -> new PlainLayoutWriter(NodeWidths.DEFAULT, null, 0);
                case NETCDF -> new NetcdfLayoutWriter(NodeWidths.DEFAULT, null, 0);
            };
            return start(request, layout, NodeWidths.DEFAULT, null, 0);
        }
        Hdf5Metadata stored = settings.dropsSteps() ? new Hdf5Metadata(path, false) : Hdf5Metadata.forAppend(path);
        boolean staysOpen = false;
        try {
            Recovery found = stored.state();
            FileSteps steps = found.steps();
            if (steps instanceof StepGroups && !steps.root().isStepped()) {
                throw new UnsupportedException(path + " is a plain HDF5 file, which has no steps to append to");
            }
            if (asked.isPresent() && asked.get() != steps.layout()) {
                throw new UsageException("it has the %s layout, not %s. jadios convert makes a copy in another"
                        .formatted(steps.layout(), asked.get()));
            }
            checkWritable(steps.root().file());
            long kept = settings.keptSteps(found.recordedSteps());
            if (kept > found.wholeSteps() || steps.root().isRelinked()) {
                throw new DamagedException(found.damage() + ". Repair it first");
            }
            if (found.fellBack() && found.damage() == null) {
                Failures.warn(
                        "%s: dropping the steps after the first %s, which had not all reached the disk when their writer crashed"
                                .formatted(path, found.wholeSteps()));
            }
            NodeWidths widths = SteppedRoot.widthsFor(steps.root(), kept);
            LayoutWriter layout = switch (steps.layout()) {
                case STEPS -> new StepsLayoutWriter(widths, (StepGroups) steps, kept);
                case PLAIN -> new PlainLayoutWriter(widths, (JournalSteps) steps, kept);
                case NETCDF -> new NetcdfLayoutWriter(widths, (JournalSteps) steps, kept);
            };
            StructureWriter writer = start(request, layout, widths, found, kept);
            staysOpen = steps.root().lookup() != null;
            writer.earlier = staysOpen ? stored : null;
            return writer;
        } finally {
            if (!staysOpen) {
                stored.close();
            }
        }
    }

    private static StructureWriter start(
            WriteRequest request, LayoutWriter layout, NodeWidths widths, @Nullable Recovery found, long kept) {
        Settings.Durability durability = request.settings().durability();
        boolean oneHost = request.groups().nodeCount() == 1;
        int boot = oneHost && durability != Settings.Durability.NONE ? CommitRecord.bootOf(request.dataset()) : 0;
        OutputFile file = request.dataset().openOutput();
        try {
            CommitWriter commits = new CommitWriter(file, widths, durability, boot, found);
            commits.commitOpening(layout.writeRoot(commits.beginMetadata(commits.dataStart()), kept), kept);
            return new StructureWriter(file, layout, commits, kept);
        } catch (RuntimeException e) {
            try (file) {
                throw e;
            }
        }
    }

    /** Fails unless jadios can take the file over. */
    public static void checkWritable(Hdf5File stored) {
        if (stored.hasDamagedStamp()) {
            throw new DamagedException("the superblock of " + stored.path()
                    + " differs from its checksum. jadios convert can salvage the steps");
        }
        if (!stored.canTakeStamp()) {
            throw new UnsupportedException(
                    stored.path()
                            + " has a user block or file settings other than HDF5's defaults, so jadios can only read it. jadios convert makes a copy that can be continued");
        }
    }

    /** Leaves a file closed, on disk and readable by other programs, with its first steps. The caller holds the lock. */
    public static void repair(Recovery found, long keptSteps) {
        RootGroup root = found.steps().root();
        boolean sound = root.file().stamp() != null && !root.isRelinked();
        NodeWidths widths = SteppedRoot.widthsFor(root, keptSteps);
        try (OutputFile file = root.file().path().openOutput()) {
            CommitWriter commits = new CommitWriter(file, widths, Settings.Durability.CLOSE, /* boot= */ 0, found);
            MetadataBuffer out = commits.beginMetadata(commits.dataStart());
            commits.commitOpening(
                    sound ? root.file().rootAddress() : new SteppedRoot(widths, root, keptSteps).write(out, keptSteps),
                    keptSteps);
            commits.close();
        }
    }

    long keptSteps() {
        return keptSteps;
    }

    OutputFile file() {
        return file;
    }

    LayoutWriter layout() {
        return layout;
    }

    CommitWriter commits() {
        return commits;
    }

    /** Stops reading the earlier steps. The sink closes the {@link #file}. */
    @Override
    public void close() {
        if (earlier != null) {
            earlier.close();
        }
    }
}

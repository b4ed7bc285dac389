package org.jadios.hdf5.read;

import java.util.List;
import org.jadios.DamagedException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.hdf5.parse.Hdf5File;
import org.jspecify.annotations.Nullable;

/**
 * Decides which version of an HDF5 file is read. jadios appends a new version of the file's structure with each step, and
 * overwrites no earlier one. Normally the newest is read, to which the superblock points. If a power cut or damage has left
 * that one incomplete, the newest complete one is.
 *
 * @param steps the steps of the chosen version
 * @param fellBack whether it is an earlier one than the superblock's, so that other programs cannot read the file
 * @param damage what is wrong with the file; null if nothing is, or if a crash only cost it unsynced steps
 */
public record Recovery(
        FileSteps steps, boolean fellBack, @Nullable String damage) {
    /**
     * Examines a file. Of one that was closed, only the root is read.
     *
     * @param salvage whether a damaged root may be read without its attributes
     */
    static Recovery of(Hdf5File file, Hdf5Data data, boolean verify, boolean salvage) {
        StampedSuperblock stamp = file.stamp();
        try {
            CommitRecord last = stamp != null && mayLackBytes(file, stamp) ? lastOnDisk(file, stamp, data) : null;
            if (last != null) {
                return new Recovery(read(file.after(last), data, verify), last.end() != file.recordedSize(), null);
            }
            if (stamp == null || !file.isTruncated()) {
                String damage = file.hasDamagedStamp()
                        ? "the superblock of " + file.path() + " differs from its checksum"
                        : file.isTruncated() ? truncation(file) : null;
                return new Recovery(read(file, data, verify), false, damage);
            }
        } catch (DamagedException e) {
            if (stamp == null && !file.nodeWidths().areOfJadios1()) {
                throw e;
            }
            return ofDamagedRoot(file, data, verify, salvage, Failures.describe(e));
        }
        return lastWholeState(file, data, verify, truncation(file));
    }

    /** Examines a file for an append that keeps all steps. Of a long run that was closed, it reads only a few links. */
    static Recovery forAppend(Hdf5File file, Hdf5Data data) {
        StampedSuperblock stamp = file.stamp();
        try {
            RootGroup root = stamp != null && stamp.state() == StampedSuperblock.State.CLOSED && !file.isTruncated()
                    ? RootGroup.forAppend(file)
                    : null;
            if (root != null) {
                return new Recovery(new StepGroups(root, data, false, null), false, null);
            }
        } catch (DamagedException e) {
            // The full examination says what the damage costs.
        }
        return of(file, data, false, false);
    }

    /** Returns all steps of a file in which only links are damaged; for a salvage, even if some cannot be found. Or null. */
    private static @Nullable Recovery relinked(
            Hdf5File file, Hdf5Data data, boolean verify, boolean salvage, String fault) {
        try {
            RootGroup root = file.isTruncated() ? null : RootGroup.relink(file);
            if (root == null || !(root.linksAllSteps() || salvage)) {
                return null;
            }
            String outlook = root.linksAllSteps() ? ". A repair would keep all " + root.stepCount() + " steps" : "";
            return new Recovery(new StepGroups(root, data, verify, null), false, fault + outlook);
        } catch (DamagedException e) {
            return null;
        }
    }

    private static Recovery ofDamagedRoot(Hdf5File file, Hdf5Data data, boolean verify, boolean salvage, String fault) {
        Recovery relinked = relinked(file, data, verify, salvage, fault);
        if (relinked != null) {
            return relinked;
        }
        if (salvage) {
            try {
                return new Recovery(read(RootGroup.salvage(file), data, verify, true), false, fault);
            } catch (DamagedException e) {
                // The damage is not only in the attributes.
                return lastWholeState(file, data, verify, fault);
            }
        }
        if (file.stamp() == null) {
            throw new DamagedException(
                    fault + ". To look for its steps without the first step's attributes, " + Settings.HOW_TO_SALVAGE);
        }
        return lastWholeState(file, data, verify, fault);
    }

    /** Returns the number of steps that were finished, including those that damage has taken. */
    public long recordedSteps() {
        StampedSuperblock stamp = steps.root().file().stamp();
        return damage != null && stamp != null ? stamp.stepCount() : steps.stepCount();
    }

    /** Returns the number of steps from the first on that the file holds whole. */
    public long wholeSteps() {
        if (!steps.root().file().isTruncated()) {
            return steps.stepCount();
        }
        return steps instanceof StepGroups groups ? groups.wholeSteps() : 0;
    }

    private static String truncation(Hdf5File file) {
        return "%s is truncated: it has %s of %s bytes".formatted(file.path(), file.size(), file.recordedSize());
    }

    private static FileSteps read(Hdf5File file, Hdf5Data data, boolean verify) {
        return read(RootGroup.read(file), data, verify, false);
    }

    private static FileSteps read(RootGroup root, Hdf5Data data, boolean verify, boolean salvage) {
        if (root.journal() == null) {
            return new StepGroups(root, data, verify, null);
        }
        JournalSteps steps = new JournalSteps(root, data, verify, salvage);
        String reshaped = steps.findReshaped();
        return reshaped == null
                ? steps
                : new StepGroups(
                        root,
                        data,
                        verify,
                        "another program has changed the type, shape or chunks of %s in %s, so the file is read as one step, without checksums"
                                .formatted(reshaped, root.file().path()));
    }

    /** Returns whether a power cut or a failed sync may have taken bytes from the commits after the synced one. */
    private static boolean mayLackBytes(Hdf5File file, StampedSuperblock stamp) {
        if (stamp.state() != StampedSuperblock.State.SYNCING_ON_ONE_HOST) {
            return stamp.state() == StampedSuperblock.State.SYNCING;
        }
        CommitRecord synced = new CommitChain(file).recordAt(stamp.syncedRecord());
        return synced == null || synced.boot() != CommitRecord.bootOf(file.path());
    }

    /** Checks the commits that were not synced. Returns the last before any that is not whole, or null if none is synced. */
    private static @Nullable CommitRecord lastOnDisk(Hdf5File file, StampedSuperblock stamp, Hdf5Data data) {
        CommitChain chain = new CommitChain(file);
        CommitRecord last = chain.recordAt(stamp.syncedRecord());
        List<CommitRecord> later = last == null ? List.of() : chain.wholeFrom(last.end());
        if (last == null || later.isEmpty()) {
            return last;
        }
        FileSteps steps = read(file.after(later.get(later.size() - 1)), data, true);
        for (CommitRecord commit : later) {
            if (commit.stepCount() > last.stepCount() && !hasWholeArrays(steps, commit.stepCount() - 1, data)) {
                break;
            }
            last = commit;
        }
        return last;
    }

    private static boolean hasWholeArrays(FileSteps steps, long number, Hdf5Data data) {
        try {
            StoredStep step = steps.step(number);
            for (VariableSpec<?> spec : step.variables()) {
                data.verify(step.variable(spec.name()));
            }
            return true;
        } catch (DamagedException e) {
            return false;
        }
    }

    /** Returns the last state whose root can be read. */
    private static Recovery lastWholeState(Hdf5File file, Hdf5Data data, boolean verify, String fault) {
        CommitChain chain = new CommitChain(file);
        CommitRecord commit = chain.lastWholeBefore(file.recordedSize());
        while (commit != null) {
            try {
                FileSteps whole = read(file.after(commit), data, verify);
                StampedSuperblock stamp = file.stamp();
                return new Recovery(
                        whole,
                        true,
                        "%s. A repair would keep %s%s steps"
                                .formatted(fault, whole.stepCount(), stamp == null ? "" : " of " + stamp.stepCount()));
            } catch (DamagedException e) {
                commit = chain.lastWholeBefore(commit.address());
            }
        }
        throw new DamagedException(fault);
    }
}

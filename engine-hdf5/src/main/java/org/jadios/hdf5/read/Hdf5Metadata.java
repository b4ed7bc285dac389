package org.jadios.hdf5.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.LockFiles;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jadios.hdf5.layout.BlockInfo;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterWatch;
import org.jspecify.annotations.Nullable;

/** Gives the core the steps and attributes of an HDF5 file, and follows a writer that adds to it. */
public final class Hdf5Metadata implements MetadataSource {
    private final StoragePath path;
    private final boolean verify;
    private final boolean salvage;
    private final @Nullable Settings settings;
    private final FilePool pool;
    private final Hdf5Data data;
    private final StoragePath lock;
    private final WriterWatch writer;
    private final Summary summary;

    /** What is read, as of the open or the last refresh. */
    private Recovery shown;

    /** What the file held when it was last examined. */
    private Recovery newest;

    /** Opens a file, and compares what is read with its checksums if asked to. */
    public Hdf5Metadata(StoragePath path, boolean verify) {
        this(path, verify, false, null, false);
    }

    /** With {@code salvage}, it also opens a file of jadios whose root group has a damaged header, and reports that damage. */
    public Hdf5Metadata(StoragePath path, boolean verify, boolean salvage) {
        this(path, verify, salvage, null, false);
    }

    /** Opens a file for a reader. */
    public Hdf5Metadata(StoragePath path, Settings settings) {
        this(path, settings.verifyChecksums(), settings.salvage(), settings, false);
    }

    /** Opens a file for an append that keeps all of its steps. */
    public static Hdf5Metadata forAppend(StoragePath path) {
        return new Hdf5Metadata(path, false, false, null, true);
    }

    private Hdf5Metadata(
            StoragePath path, boolean verify, boolean salvage, @Nullable Settings settings, boolean append) {
        this.settings = settings;
        pool = new FilePool(settings == null ? 1 : settings.maxOpenFiles());
        this.salvage = salvage;
        this.path = path;
        this.verify = verify;
        data = new Hdf5Data(path, pool, settings);
        try {
            lock = LockFiles.beside(path);
            writer = new WriterWatch(lock);
            boolean locked = lock.exists();
            Hdf5File file = new Hdf5File(pool, path, settings);
            shown = append ? Recovery.forAppend(file, data) : Recovery.of(file, data, verify, salvage);
            newest = shown;
            summary = summarize(locked);
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    private Summary summarize(boolean locked) {
        FileSteps steps = shown.steps();
        RootGroup root = steps.root();
        List<String> notices = new ArrayList<>(steps.notices());
        String damage = shown.damage();
        if (shown.fellBack() && damage == null) {
            notices.add(
                    "only the first %s steps of %s reached the disk. Other programs can read it after a repair or an append"
                            .formatted(steps.stepCount(), path));
        }
        boolean ours = steps.isByJadios();
        return new Summary(
                ours ? Integer.toString(StepMark.VERSION) : "",
                ours ? "jadios" : "",
                false,
                false,
                locked || isMarkedOpen() || (root.isStepped() && !root.isCounted()),
                notices,
                damage == null ? List.of() : List.of(damage));
    }

    @Override
    public List<String> harmlessDamage() {
        return shown.steps().isolatedDamage();
    }

    /** Returns the classes that decoding a step and an array takes, in the order of their use. */
    public static List<Class<?>> decoderClasses() {
        List<Class<?>> classes = new ArrayList<>(Hdf5Object.decoderClasses());
        classes.addAll(List.of(
                StepGroups.class,
                Hdf5Layout.class,
                Hdf5Step.class,
                StepMark.class,
                Hdf5VariableDecoder.class,
                StoredArray.Checks.class,
                VariableDataset.class,
                BlockInfo.class,
                StoredArray.class,
                FileBytes.class,
                Hdf5ChunkLocations.class));
        return classes;
    }

    /** Returns whether the superblock says that the last writer has not closed the file. */
    public boolean isMarkedOpen() {
        StampedSuperblock stamp = shown.steps().root().file().stamp();
        return stamp != null && stamp.state() != StampedSuperblock.State.CLOSED;
    }

    /** Returns the state of the file that is read. */
    public Recovery state() {
        return shown;
    }

    @Override
    public Summary summary() {
        return summary;
    }

    @Override
    public String layout() {
        return shown.steps().layout().toString();
    }

    @Override
    public long stepCount() {
        return shown.steps().stepCount();
    }

    @Override
    public StoredStep step(long step) {
        return shown.steps().step(step);
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        return shown.steps().attributes(step);
    }

    @Override
    public @Nullable Map<String, Attribute> attributesAfter(long earlier, long step) {
        return earlier < 0 ? null : shown.steps().attributesAfter(earlier, step);
    }

    @Override
    public Writer refresh() {
        // The lock comes first, so that a writer which has gone by then has made all its commits.
        boolean died = writer.hasDied();
        boolean running = !died && lock.exists();
        if (pool.replaced(path)) {
            throw new AdiosException(path + " was replaced while it was being read");
        }
        shown = examine();
        if (running) {
            return Writer.RUNNING;
        }
        if (shown.damage() != null && summary.damage().isEmpty()) {
            throw new DamagedException(shown.damage());
        }
        // A writer that has just opened the file has its lock by now.
        return !died && !isMarkedOpen() ? Writer.CLOSED : died || !lock.exists() ? Writer.DIED : Writer.RUNNING;
    }

    @Override
    public boolean isWrittenElsewhere() {
        return writer.hasSeenWriterElsewhere();
    }

    private Recovery examine() {
        Hdf5File now = new Hdf5File(pool, path, settings);
        RootGroup root = newest.steps().root();
        if (!now.hasSameSuperblock(root.file()) && (newest.fellBack() || !root.advance(now))) {
            newest = Recovery.of(now, data, verify, salvage);
        }
        return newest;
    }

    @Override
    public long fingerprint(long step) {
        if (pool.replaced(path)) {
            try (Hdf5Metadata now = new Hdf5Metadata(path, false)) {
                return step < now.stepCount() ? now.fingerprint(step) : -1;
            }
        }
        FileSteps now = examine().steps();
        long fingerprint = step < now.stepCount() ? now.fingerprint(step) : -1;
        if (!now.equals(shown.steps()) && fingerprint != shown.steps().fingerprint(step)) {
            throw new AdiosException(path + " was overwritten or cut back while it was being read");
        }
        return fingerprint;
    }

    @Override
    public void close() {
        pool.close();
    }
}

package org.jadios.hdf5.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterLock;
import org.jspecify.annotations.Nullable;

/**
 * Reads the steps and attributes of an HDF5 file for the core. A plain file has one step.
 */
public final class Hdf5Metadata implements MetadataSource {
    private final StoragePath path;
    private final boolean verify;
    private final FilePool pool = new FilePool(1);
    private final Hdf5Data data;
    private final boolean salvage;
    private final List<String> harmlessDamage = new ArrayList<>();
    private final Summary summary;
    private RootGroup root;
    private boolean unclosed;
    private @Nullable Hdf5Step recent;
    private long attributesStep = -1;
    private AttributesInForce attributes = new AttributesInForce();

    /** Opens a file, and compares what is read with its checksums if asked to. */
    public Hdf5Metadata(StoragePath path, boolean verify) {
        this(path, verify, false);
    }

    /** With {@code salvage}, it also opens a file of jadios whose root group has a damaged header, and reports that damage. */
    public Hdf5Metadata(StoragePath path, boolean verify, boolean salvage) {
        this.salvage = salvage;
        this.path = path;
        this.verify = verify;
        data = new Hdf5Data(path, pool);
        try {
            unclosed = Hdf5Names.lockFile(path).exists();
            root = RootGroup.read(pool, path, unclosed, salvage);
            summary = summarize();
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    private Summary summarize() {
        List<String> notices = new ArrayList<>(root.skippedAttributes());
        List<String> damage = new ArrayList<>();
        Hdf5File file = root.file();
        String rootDamage = root.damage();
        if (rootDamage != null) {
            damage.add(rootDamage);
        }
        if (root.isTruncated()) {
            // A running or dead writer may have recorded an end that the file has not reached.
            (unclosed ? harmlessDamage : damage)
                    .add("%s is truncated: it has %s of %s bytes".formatted(path, file.size(), file.recordedSize()));
        }
        List<Long> unfinished = root.groupsFrom(root.stepCount());
        if (!unfinished.isEmpty()) {
            notices.add("%s has the group %s beyond its %s finished steps, which is left out"
                    .formatted(path, Hdf5Names.step(unfinished.get(0)), root.stepCount()));
        }
        if (!root.isStepped()) {
            notices.addAll(open(0).tree().notices);
        }
        boolean ours = file.hasWideRoot();
        return new Summary(
                ours ? Integer.toString(StepMark.VERSION) : "",
                ours ? "jadios" : "",
                false,
                false,
                unclosed || (root.isStepped() && !root.isCounted()),
                notices,
                damage);
    }

    /** Returns the root as of the open. */
    public RootGroup root() {
        return root;
    }

    @Override
    public Summary summary() {
        return summary;
    }

    @Override
    public List<String> harmlessDamage() {
        return harmlessDamage;
    }

    @Override
    public long stepCount() {
        return root.stepCount();
    }

    @Override
    public StoredStep step(long step) {
        return open(step);
    }

    private Hdf5Step open(long step) {
        if (recent == null || recent.number() != step) {
            recent = new Hdf5Step(root, step, data, verify);
        }
        return recent;
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        if (step < 0) {
            return root.attributes();
        }
        Map<String, Attribute> all = new HashMap<>(open(step).tree().attributes);
        all.putAll(definedAttributes(step).byName());
        return all;
    }

    /** Returns the attributes of the root and the step groups that are in force at a step. */
    public AttributesInForce definedAttributes(long step) {
        AttributesInForce found = new AttributesInForce();
        Hdf5Step wanted = open(step);
        long known = attributesStep <= step ? attributesStep : -1;
        for (long earlier = step; earlier > known && root.isStepped(); ) {
            Hdf5Step group = earlier == step ? wanted : new Hdf5Step(root, earlier, data, false);
            found.addEarlier(group.changedAttributes());
            earlier = group.previous();
        }
        if (known < 0) {
            found.addEarlier(root.attributeSet());
        } else if (found.byName().isEmpty()) {
            found = attributes;
        } else {
            found.addEarlier(attributes);
        }
        StepMark mark = wanted.mark();
        if (verify && mark != null && !found.hasDigest(mark.attributes())) {
            throw Hdf5Checksums.mismatch("the set of attributes of step " + step, path);
        }
        attributesStep = step;
        attributes = found;
        return found;
    }

    /** Returns how the first steps declare their variables. */
    public Map<String, Declaration> declarations(long stepCount) {
        Map<String, Declaration> found = new HashMap<>();
        for (long step = stepCount - 1; step >= 0; step = open(step).previous()) {
            Hdf5Step group = open(step);
            for (VariableSpec<?> spec : group.variables()) {
                found.computeIfAbsent(spec.name(), name -> Declaration.of(group.variable(name)));
            }
        }
        return found;
    }

    /** Returns the number of steps before the first of which the file does not hold all. Reads no array data. */
    public long wholeSteps() {
        long step = 0;
        try {
            for (; step < stepCount(); step++) {
                checkWhole(step);
            }
        } catch (DamagedException e) {
            // That is the step.
        }
        return step;
    }

    private void checkWhole(long step) {
        StoredStep stored = step(step);
        for (VariableSpec<?> spec : stored.variables()) {
            if (spec.unreadable() != null) {
                throw new DamagedException("'" + spec.name() + "' cannot be read: " + spec.unreadable());
            }
            data.checkWhole(stored.variable(spec.name()));
        }
    }

    @Override
    public Writer refresh() {
        StoragePath lock = Hdf5Names.lockFile(path);
        boolean died = WriterLock.abandoned(lock);
        if (!died && lock.exists()) {
            throw new UnsupportedException("an HDF5 file cannot be followed while its writer is live, because HDF5"
                    + " changes its structure in place: wait for the writer to close " + path + ", or write BP5");
        }
        if (pool.replaced(path)) {
            throw new AdiosException(path + " was replaced while it was being read");
        }
        if (unclosed) {
            unclosed = false;
            root = RootGroup.read(pool, path, false, salvage);
        }
        return died ? Writer.DIED : Writer.CLOSED;
    }

    @Override
    public long fingerprint(long step) {
        if (pool.replaced(path)) {
            try (Hdf5Metadata now = new Hdf5Metadata(path, false)) {
                return step < now.stepCount() ? now.fingerprint(step) : -1;
            }
        }
        StepMark mark = new Hdf5Step(root, step, data, false).mark();
        if (mark != null) {
            return mark.nonce();
        }
        // Most plain files have their root at the same address.
        return root.isStepped() ? root.address(step) : Objects.hashCode(path.status());
    }

    @Override
    public void close() {
        pool.close();
    }
}

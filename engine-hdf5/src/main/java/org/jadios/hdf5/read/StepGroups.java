package org.jadios.hdf5.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.StepMark;
import org.jspecify.annotations.Nullable;

/** Reads the steps of an HDF5 file that has a group for each, as ADIOS2's do, or the single step of a plain file. */
public final class StepGroups implements FileSteps {
    private final RootGroup root;
    private final Hdf5Data data;
    private final boolean verify;
    private final @Nullable String notice;
    private final Set<String> warnings = new HashSet<>();
    private @Nullable GroupTree besideSteps;
    private @Nullable Hdf5Step recent;
    private @Nullable StepListing listing;
    private long attributesStep = -1;
    private @Nullable AttributesInForce attributes;

    /** The step whose attributes were asked for last, and the names of those on its datasets and inner groups. */
    private long onObjectsStep = -1;

    private Set<String> onObjects = Set.of();

    /** The notice, if there is one, says why a file of ours is read as a plain one. */
    StepGroups(RootGroup root, Hdf5Data data, boolean verify, @Nullable String notice) {
        this.notice = notice;
        this.root = root;
        this.data = data;
        this.verify = verify;
    }

    @Override
    public RootGroup root() {
        return root;
    }

    @Override
    public Hdf5Layout layout() {
        return root.isStepped() ? Hdf5Layout.STEPS : Hdf5Layout.PLAIN;
    }

    @Override
    public long stepCount() {
        return root.stepCount();
    }

    @Override
    public StoredStep step(long step) {
        GroupTree others = step == 0 ? besideSteps() : null;
        return others == null
                ? open(step)
                : new StepWithRootObjects(
                        open(step),
                        others,
                        new Hdf5VariableDecoder(root.file(), data, verify, StoredArray.Checks.NONE));
    }

    /** Returns what lies beside the step groups, or null. Where a step has lost its name to damage, it would pass for that. */
    private @Nullable GroupTree besideSteps() {
        if (besideSteps == null && root.isStepped() && !root.besideSteps().isEmpty() && root.linksAllSteps()) {
            besideSteps = new GroupTree(root, root.group(), root.besideSteps(), "", false);
        }
        return besideSteps;
    }

    /** Logs a notice about an object in a step's group, unless the same object in another step has caused it. */
    void warn(long step, String notice) {
        if (root.isStepped() && warnings.add(notice.replace("/" + Hdf5Names.step(step) + "/", "/"))) {
            Failures.warn(root.file().path() + ": " + notice);
        }
    }

    private Hdf5Step open(long step) {
        if (recent == null || recent.number() != step) {
            recent = new Hdf5Step(this, step, data, verify);
        }
        return recent;
    }

    /** Returns the listing of the step that was last read whole, if another step can share it. */
    @Nullable
    StepListing listing() {
        return listing;
    }

    void keep(StepListing latest) {
        listing = latest;
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        GroupTree others = besideSteps();
        Map<String, Attribute> all = new HashMap<>(others == null ? Map.of() : others.attributes);
        all.putAll(step < 0 ? Map.of() : attributesOnObjects(step));
        all.putAll(definedAttributes(step).byName());
        return all;
    }

    private Map<String, Attribute> attributesOnObjects(long step) {
        Map<String, Attribute> found = open(step).tree().attributes;
        onObjectsStep = step;
        onObjects = found.keySet();
        return found;
    }

    @Override
    public @Nullable Map<String, Attribute> attributesAfter(long earlier, long step) {
        Set<String> before = onObjectsStep == earlier
                ? onObjects
                : attributesOnObjects(earlier).keySet();
        Map<String, Attribute> changes = new HashMap<>(attributesOnObjects(step));
        Map<String, Attribute> defined = definedAttributes(step).byName();
        for (String name : before) {
            if (!changes.containsKey(name) && !defined.containsKey(name)) {
                return null;
            }
        }
        changes.keySet().removeIf(defined::containsKey);
        changes.putAll(setAfter(earlier, step).byName());
        return changes;
    }

    /** Returns the attributes on the groups of the steps after one, up to and including another. */
    private AttributesInForce setAfter(long earlier, long step) {
        AttributesInForce found = new AttributesInForce();
        for (long at = step; at > earlier && root.isStepped(); ) {
            Hdf5Step group = at == step ? open(step) : new Hdf5Step(this, at, data, false);
            found.addEarlier(group.changedAttributes());
            at = group.previous();
        }
        return found;
    }

    /**
     * Returns the attributes of the root and the step groups that are in force at a step, or at -1 those of the root. The result
     * holds until the next call.
     */
    public AttributesInForce definedAttributes(long step) {
        AttributesInForce found = attributesStep <= step ? attributes : null;
        // Nothing is kept of a call that fails.
        attributes = null;
        if (found == null) {
            found = setAfter(-1, step);
            found.addEarlier(root.attributes());
        } else {
            found.addLater(setAfter(attributesStep, step));
        }
        StepMark mark = step < 0 ? null : open(step).mark();
        if (verify && mark != null && !found.hasDigest(mark.attributes())) {
            throw Hdf5Checksums.mismatch(
                    "the set of attributes of step " + step, root.file().path());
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

    /** Returns a step up to the given one such that no later one up to it brought a new variable or changed an attribute. */
    public long lastNews(long step) {
        Hdf5Step group = open(step);
        long previous = group.previous();
        if (previous < 0 || !group.changedAttributes().byName().isEmpty()) {
            return step;
        }
        Set<String> names = group.variables().stream().map(VariableSpec::name).collect(Collectors.toSet());
        return declarations(previous + 1).keySet().containsAll(names) ? previous : step;
    }

    /**
     * What a step that only gave attributes new values leaves to the later steps.
     *
     * @param names those attributes
     * @param previous its {@link StepMark#previous}
     */
    public record Change(Set<String> names, long previous) {}

    /** Returns what a step changed, or null unless it has no new variable, and only attributes that earlier steps have. */
    public @Nullable Change changeAt(long step) {
        Hdf5Step group = open(step);
        Change change = new Change(Set.copyOf(group.changedAttributes().byName().keySet()), group.previous());
        Set<String> variables =
                group.variables().stream().map(VariableSpec::name).collect(Collectors.toSet());
        boolean onlyChanges = group.mark() != null
                && change.previous >= 0
                && definedAttributes(change.previous).byName().keySet().containsAll(change.names)
                && declarations(change.previous + 1).keySet().containsAll(variables);
        return onlyChanges ? change : null;
    }

    /** Returns the number of steps before the first that a truncated file does not hold whole. Reads no array data. */
    long wholeSteps() {
        long step = 0;
        try {
            for (; step < stepCount(); step++) {
                StoredStep stored = open(step);
                for (VariableSpec<?> spec : stored.variables()) {
                    if (spec.unreadable() != null) {
                        return step;
                    }
                    data.checkWhole(stored.variable(spec.name()));
                }
            }
            return step;
        } catch (DamagedException e) {
            return step;
        }
    }

    @Override
    public long fingerprint(long step) {
        StepMark mark = new Hdf5Step(this, step, data, false).mark();
        if (mark != null) {
            return mark.nonce();
        }
        // Most plain files have their root at the same address.
        return root.isStepped()
                ? root.address(step)
                : Objects.hashCode(root.file().path().status());
    }

    @Override
    public boolean isByJadios() {
        if (!root.isStepped() || stepCount() == 0) {
            return root.file().stamp() != null || root.file().nodeWidths().areOfJadios1();
        }
        try {
            return root.file().object(root.address(0)).attributes().byName().containsKey(StepMark.NAME);
        } catch (DamagedException | UnsupportedException e) {
            // Whoever reads that step gets the error.
            return root.file().stamp() != null;
        }
    }

    @Override
    public List<String> notices() {
        List<String> notices = new ArrayList<>(root.notices());
        if (notice != null) {
            notices.add(notice);
        }
        List<Long> unfinished = root.groupsFrom(stepCount());
        if (!unfinished.isEmpty()) {
            notices.add("%s has the group %s beyond its %s finished steps, which is left out"
                    .formatted(root.file().path(), Hdf5Names.step(unfinished.get(0)), stepCount()));
        }
        if (!root.isStepped()) {
            notices.addAll(open(0).tree().notices);
        }
        GroupTree others = besideSteps();
        if (others != null) {
            notices.addAll(others.notices);
        }
        return notices;
    }

    @Override
    public List<String> isolatedDamage() {
        List<String> damage = new ArrayList<>(root.attributes().damage());
        GroupTree others = besideSteps();
        if (others != null) {
            damage.addAll(others.damage);
        }
        if (!root.isStepped()) {
            damage.addAll(open(0).tree().damage);
        }
        return damage;
    }
}

package org.jadios.hdf5.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Attributes;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.JournalEntry;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jadios.hdf5.parse.SymbolLookup;
import org.jadios.hdf5.parse.SymbolTable;
import org.jspecify.annotations.Nullable;

/** Reads the root group of an HDF5 file: whether the file has step groups, how many are finished, and where they are. */
public final class RootGroup {
    /** From this many steps on, an append reads only the links that it needs. */
    private static final int MANY_STEPS = 256;

    private final Hdf5Object group;

    /** Finds links one by one in a root that was opened {@link #forAppend}; otherwise null. */
    private final @Nullable SymbolLookup lookup;

    private final boolean relinked;
    private final Hdf5Object.AttributeSet attributes;
    private final Map<String, GroupLink> links;
    private final NavigableMap<Long, Long> steps = new TreeMap<>();
    private final Map<String, GroupLink> besideSteps = new HashMap<>();
    private final @Nullable Hdf5Object journal;
    private final boolean stepped;
    private final boolean counted;
    private final boolean ofJadios1;
    private Hdf5File file;
    private long stepCount;

    static RootGroup read(Hdf5File file) {
        Hdf5Object group = file.root();
        RootGroup root = new RootGroup(file, group, group.attributes(), null);
        if (root.stepped && !root.counted && (root.ofJadios1 || file.stamp() != null)) {
            throw new DamagedException(file.path() + " has lost its attribute " + Hdf5Names.STEP_COUNT);
        }
        if (root.stepped && file.stamp() != null && !(root.linksAllSteps() && root.hasRisingAddresses())) {
            root.checkAgainstCommits();
        }
        return root;
    }

    /** Returns whether each step's group lies after that of the step before, as in a file that only jadios has written. */
    private boolean hasRisingAddresses() {
        long last = -1;
        for (long address : steps.values()) {
            if (address <= last) {
                return false;
            }
            last = address;
        }
        return true;
    }

    /** Links have no checksum, so a damaged one can lead to the sound group of another step. */
    private void checkAgainstCommits() {
        Map<Long, Long> committed = committedGroups(file);
        Set<Long> groups = new HashSet<>(committed.values());
        for (Map.Entry<Long, Long> step : steps.headMap(stepCount).entrySet()) {
            if (groups.contains(step.getValue()) && !step.getValue().equals(committed.get(step.getKey()))) {
                throw new DamagedException("%s has a damaged link to step %s".formatted(file.path(), step.getKey()));
            }
        }
    }

    /** Reads the root, or if its header is damaged only its links. They lead to objects that have checksums of their own. */
    static RootGroup salvage(Hdf5File file) {
        try {
            return read(file);
        } catch (DamagedException e) {
            return new RootGroup(
                    file,
                    file.unverifiedRoot(),
                    new Hdf5Object.AttributeSet(new HashMap<>(), Map.of(), List.of(), List.of(), Map.of()),
                    null);
        }
    }

    /**
     * Opens the root of many steps that jadios was the last to write, without reading its links, or returns null for any
     * other. Such a root serves only to add steps. Damage among its other links stays unseen, but {@link #relink} keeps that
     * from costing the added steps.
     */
    static @Nullable RootGroup forAppend(Hdf5File file) {
        StampedSuperblock stamp = file.stamp();
        if (stamp == null || stamp.stepCount() < MANY_STEPS) {
            return null;
        }
        Hdf5Object group = file.root();
        SymbolLookup lookup = group.symbolLookup();
        Hdf5Object.AttributeSet attributes = group.attributes();
        boolean fits = lookup != null
                && lookup.hasHeapOfJadios()
                && recordedCount(attributes) == stamp.stepCount()
                && lookup.find(Hdf5Names.step(stamp.stepCount() - 1)) != null
                && lookup.find(JournalEntry.GROUP) == null;
        return fits ? new RootGroup(file, group, attributes, Objects.requireNonNull(lookup), stamp.stepCount()) : null;
    }

    private RootGroup(
            Hdf5File file, Hdf5Object group, Hdf5Object.AttributeSet attributes, SymbolLookup lookup, long stepCount) {
        this.file = file;
        this.group = group;
        this.attributes = attributes;
        this.lookup = lookup;
        this.stepCount = stepCount;
        links = Map.of();
        journal = null;
        stepped = true;
        counted = true;
        ofJadios1 = false;
        relinked = false;
        attributes.byName().remove(Hdf5Names.STEP_COUNT);
    }

    /**
     * Reads a root of steps whose symbol table is damaged. It takes the steps' addresses from the records of their commits,
     * or without those from the nodes that can be read. Returns null for any other root, and if the newest step is not found.
     */
    static @Nullable RootGroup relink(Hdf5File file) {
        StampedSuperblock stamp = file.stamp();
        Hdf5Object group = file.root();
        Hdf5Object.AttributeSet attributes = group.attributes();
        if (stamp == null || recordedCount(attributes) != stamp.stepCount()) {
            return null;
        }
        Map<String, GroupLink> links = new HashMap<>();
        committedGroups(file).forEach((step, address) -> {
            if (step < stamp.stepCount()) {
                links.put(Hdf5Names.step(step), GroupLink.to(address));
            }
        });
        SymbolLookup lookup = links.isEmpty() ? group.symbolLookup() : null;
        if (lookup != null && lookup.hasHeapOfJadios()) {
            links.putAll(lookup.readableLinks());
        }
        boolean found =
                links.containsKey(Hdf5Names.step(stamp.stepCount() - 1)) && !links.containsKey(JournalEntry.GROUP);
        return found ? new RootGroup(file, group, attributes, links) : null;
    }

    /** Returns the address that each step's last commit gave its group, or none unless all records can be read. */
    private static Map<Long, Long> committedGroups(Hdf5File file) {
        Map<Long, Long> groups = new HashMap<>();
        CommitChain chain = new CommitChain(file);
        for (long at = StampedSuperblock.BYTES; at < file.recordedSize(); ) {
            CommitRecord commit = chain.recordAt(at);
            if (commit == null) {
                return Map.of();
            }
            if (commit.addedGroup() != -1) {
                groups.put(commit.stepCount() - 1, commit.addedGroup());
            } else if (commit.stepCount() == 1) {
                GroupLink first = file.after(commit).root().links().get(Hdf5Names.step(0));
                if (first != null) {
                    groups.put(0L, first.address());
                }
            }
            at = commit.end();
        }
        return groups;
    }

    private static long recordedCount(Hdf5Object.AttributeSet attributes) {
        Attribute count = attributes.byName().get(Hdf5Names.STEP_COUNT);
        return count != null && count.length() == 1 && count.values().get(0) instanceof Number number
                ? number.longValue()
                : -1;
    }

    /** Reads the links, unless they were recovered. */
    private RootGroup(
            Hdf5File file,
            Hdf5Object group,
            Hdf5Object.AttributeSet attributes,
            @Nullable Map<String, GroupLink> recovered) {
        lookup = null;
        relinked = recovered != null;
        this.file = file;
        this.group = group;
        this.attributes = attributes;
        long recorded = recordedCount(attributes);
        counted = recorded >= 0;
        ofJadios1 = file.nodeWidths().areOfJadios1();
        links = recovered != null ? recovered : readLinks(recorded);
        journal = findJournal();
        boolean ours = journal == null && (ofJadios1 || file.stamp() != null);

        for (Map.Entry<String, GroupLink> link : links.entrySet()) {
            long step = Hdf5Names.stepOf(link.getKey());
            if (step >= 0) {
                steps.put(step, link.getValue().address());
            } else if (link.getValue().path() == null && !link.getKey().equals(SymbolTable.TORN_NAME)) {
                besideSteps.put(link.getKey(), link.getValue());
            }
        }
        stepped = journal == null && (ours || (recorded == 0 && links.isEmpty()) || hasStepGroups(recorded));
        stepCount = !stepped
                ? 1
                : counted
                        ? recorded
                        : LongStream.iterate(0, steps::containsKey, step -> step + 1)
                                .count();
        // A step or two may have lost its name, but the count is not to be believed far beyond the links.
        if (stepCount > links.size() + 1024L && !relinked) {
            throw new DamagedException(
                    "%s counts %s steps, but has %s".formatted(file.path(), stepCount, steps.size()));
        }
        if (stepped) {
            attributes.byName().remove(Hdf5Names.STEP_COUNT);
        }
    }

    /**
     * Returns whether a file that jadios was not the last to write has steps. Other programs also call groups Step0, Step100 and
     * so on. Taking those for steps would hide the later ones, and let a repair remove them as unfinished.
     */
    private boolean hasStepGroups(long recorded) {
        long address = steps.getOrDefault(0L, -1L);
        if (address == -1) {
            return false;
        }
        boolean unbroken = steps.lastKey() == steps.size() - 1 && recorded <= steps.size() && !steps.containsValue(-1L);
        try {
            Hdf5Object first = file.object(address);
            return first.isGroup() && (unbroken || first.attributes().byName().containsKey(StepMark.NAME));
        } catch (DamagedException | UnsupportedException e) {
            // Whoever reads that step gets the error.
            return unbroken;
        }
    }

    /** Returns the root's links other than the steps and soft links, which lead to nothing new. */
    Map<String, GroupLink> besideSteps() {
        return besideSteps;
    }

    private @Nullable Hdf5Object findJournal() {
        GroupLink link = links.get(JournalEntry.GROUP);
        Hdf5Object side = link == null || link.address() == -1 ? null : file.object(link.address());
        GroupLink dataset = side != null && side.isGroup() ? side.links().get(JournalEntry.DATASET) : null;
        return dataset == null ? null : file.object(dataset.address());
    }

    /** Returns the journal of a file in the Plain or NetCDF layout, or null. */
    @Nullable
    Hdf5Object journal() {
        return journal;
    }

    private Map<String, GroupLink> readLinks(long recorded) {
        try {
            return group.links();
        } catch (DamagedException e) {
            // jadios 1 could be killed between making the first link and allocating the node for it.
            if (recorded == 0 && ofJadios1) {
                return Map.of();
            }
            throw e;
        }
    }

    /**
     * Takes on the steps that a live writer has committed since, without reading the whole root again.
     *
     * @param now the same file, read later
     * @return false if more has happened than that steps were added. Nothing is taken on then.
     */
    boolean advance(Hdf5File now) {
        if (!stepped || file.stamp() == null || now.stamp() == null || now.isTruncated()) {
            return false;
        }
        List<CommitRecord> commits = new CommitChain(now).wholeFrom(file.recordedSize());
        long count = stepCount;
        long end = file.recordedSize();
        for (CommitRecord commit : commits) {
            if (commit.addedGroup() == -1 || commit.stepCount() != ++count) {
                return false;
            }
            end = commit.end();
        }
        if (end != now.recordedSize()) {
            return false;
        }
        commits.forEach(commit -> steps.put(commit.stepCount() - 1, commit.addedGroup()));
        file = now;
        stepCount = count;
        return true;
    }

    /** Returns what finds the links of a root that was opened {@link #forAppend}, of which none is listed; otherwise null. */
    public @Nullable SymbolLookup lookup() {
        return lookup;
    }

    /** Returns whether the links were recovered from a damaged table, which a writer must replace. */
    public boolean isRelinked() {
        return relinked;
    }

    /** Returns whether every finished step has a link. */
    boolean linksAllSteps() {
        // A view of the map would cost a new JVM six classes.
        long linked = 0;
        for (long step : steps.keySet()) {
            linked += step < stepCount ? 1 : 0;
        }
        return linked == stepCount;
    }

    /** Returns the file. */
    public Hdf5File file() {
        return file;
    }

    /** Returns whether the file has ADIOS2's step groups, rather than being a plain one. */
    public boolean isStepped() {
        return stepped;
    }

    /** Returns whether {@code NumSteps} is there, which ADIOS2 writes only as it closes. */
    public boolean isCounted() {
        return counted;
    }

    /** Returns the number of finished steps. */
    public long stepCount() {
        return stepCount;
    }

    /** Returns the numbers of the step groups from the given one on, finished or not. */
    public List<Long> groupsFrom(long step) {
        return stepped && steps.ceilingKey(step) != null
                ? List.copyOf(steps.tailMap(step).keySet())
                : List.of();
    }

    /** Returns whether an unfinished step left a link without a name, which misleads the HDF5 library's searches. */
    public boolean hasTornLink() {
        return ofJadios1 && links.containsKey(SymbolTable.TORN_NAME);
    }

    /** Returns the names of the links that must go when the file is to have the given number of steps. */
    public List<String> linksBeyond(long count) {
        List<String> names = new ArrayList<>(hasTornLink() ? List.of(SymbolTable.TORN_NAME) : List.of());
        groupsFrom(count).forEach(step -> names.add(Hdf5Names.step(step)));
        return names;
    }

    /** Returns the root's links as of the open. */
    public Map<String, GroupLink> links() {
        return Collections.unmodifiableMap(links);
    }

    /** Returns the root's attributes. In a file with step groups, the decoded ones leave out the count of steps. */
    public Hdf5Object.AttributeSet attributes() {
        return attributes;
    }

    /** Returns a line for each of the root's attributes that is left out, or holds text that is not UTF-8. */
    List<String> notices() {
        List<String> notices = new ArrayList<>(attributes.skipped());
        for (Attribute attribute : attributes.byName().values()) {
            if (!attribute.isUtf8()) {
                notices.add(Attributes.notUtf8("attribute", attribute.name()));
            }
        }
        return notices;
    }

    /** Returns the root group as of the open. */
    public Hdf5Object group() {
        return group;
    }

    /** Returns the address of a step's group, which in a plain file is the root. */
    long address(long step) {
        Long address = stepped ? steps.get(step) : Long.valueOf(group.address());
        SymbolLookup.Child found = lookup == null ? null : lookup.find(Hdf5Names.step(step));
        if (found != null) {
            return found.address();
        }
        if (address == null) {
            throw new DamagedException(file.path() + " has no group " + Hdf5Names.step(step));
        }
        return address;
    }
}

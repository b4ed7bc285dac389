package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.core.config.Settings;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** What the root group says: whether the file has steps, how many are finished, and where they are. */
public final class RootGroup {
    private static final int ATTEMPTS = 3;

    /** What a name reads as if a power cut kept the link but not the name: the end of the heap's list of free space. */
    private static final String TORN_NAME = "\1";

    private final Hdf5File file;
    private Hdf5Object group;
    private Hdf5Object.AttributeSet attributes;
    private @Nullable String damage;
    private final NavigableMap<Long, Long> steps = new TreeMap<>();
    private final boolean stepped;
    private final boolean counted;
    private final boolean torn;
    private final long stepCount;

    private RootGroup(Hdf5File file, boolean salvage) {
        this.file = file;
        try {
            group = file.root();
            attributes = group.attributes();
        } catch (DamagedException e) {
            if (!file.hasWideRoot()) {
                throw e;
            }
            if (!salvage) {
                throw new DamagedException(
                        e.getMessage() + ". To look for its steps without the first step's attributes, "
                                + Settings.HOW_TO_SALVAGE,
                        e);
            }
            // The header also leads to the steps' groups, each of which has checksums of its own.
            damage = e.getMessage();
            group = file.unverifiedRoot();
            attributes = new Hdf5Object.AttributeSet(new HashMap<>(), Map.of(), List.of(), Map.of());
        }
        Attribute count = attributes.byName().get(Hdf5Names.STEP_COUNT);
        long recorded = count != null && count.length() == 1 && count.values().get(0) instanceof Number number
                ? number.longValue()
                : -1;
        counted = recorded >= 0;
        if (file.hasWideRoot() && !counted && damage == null) {
            throw new DamagedException(file.path() + " has lost its attribute " + Hdf5Names.STEP_COUNT);
        }
        Map<String, GroupLink> links = links(recorded);
        links.forEach((name, link) -> steps.put(Hdf5Names.stepOf(name), link.address()));
        steps.remove(-1L);
        torn = file.hasWideRoot() && links.containsKey(TORN_NAME);
        stepped = file.hasWideRoot()
                || (recorded == 0 && links.isEmpty())
                || (steps.containsKey(0L) && (counted || file.object(address(0)).isGroup()));
        long consecutive =
                LongStream.iterate(0, steps::containsKey, step -> step + 1).count();
        stepCount = !stepped ? 1 : counted ? recorded : consecutive;
        // A step or two may have lost its name, but the count is not to be believed far beyond the links.
        if (stepCount > links.size() + 1024L) {
            throw new DamagedException(
                    "%s counts %s steps, but has %s".formatted(file.path(), stepCount, steps.size()));
        }
        if (stepped) {
            attributes.byName().remove(Hdf5Names.STEP_COUNT);
        }
    }

    /** Reads the root. With a writer about, it reads again if it may have met a flush. */
    static RootGroup read(FilePool pool, StoragePath path, boolean unclosed, boolean salvage) {
        for (int attempt = 1; unclosed && attempt < ATTEMPTS; attempt++) {
            try {
                RootGroup root = new RootGroup(new Hdf5File(pool, path), false);
                if (root.missingSteps().isEmpty()
                        && root.file.size() >= root.file.recordedSize()
                        && root.steps.values().stream().allMatch(address -> address < root.file.size())
                        && root.file.size() == pool.size(path)) {
                    return root;
                }
            } catch (DamagedException e) {
                // Real damage shows in the last attempt.
            }
        }
        return new RootGroup(new Hdf5File(pool, path), salvage);
    }

    private Map<String, GroupLink> links(long recorded) {
        try {
            return group.links();
        } catch (DamagedException e) {
            // The first link allocates the root's node, and a kill can come between the two.
            if (recorded == 0 && file.hasWideRoot()) {
                return Map.of();
            }
            throw e;
        }
    }

    /** Returns the damage for which salvage has left out the root's attributes and count of steps, or null. */
    @Nullable
    String damage() {
        return damage;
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

    /** Returns whether the file is shorter than its superblock says, for which HDF5 itself refuses it. */
    public boolean isTruncated() {
        return file.size() < file.recordedSize();
    }

    /** Returns the number of finished steps. */
    public long stepCount() {
        return stepCount;
    }

    /** Returns the numbers of the step groups from the given one on, finished or not. */
    public List<Long> groupsFrom(long step) {
        return stepped ? List.copyOf(steps.tailMap(step).keySet()) : List.of();
    }

    /** Returns whether an unfinished step left a link without a name, which misleads the native library's searches. */
    public boolean hasTornLink() {
        return torn;
    }

    /** Returns the writes, by offset, that remove such a link, and those of the steps from the given one on. */
    public Map<Long, ByteBuffer> removalFrom(long step) {
        return group.removal(name -> Hdf5Names.stepOf(name) >= step || (torn && name.equals(TORN_NAME)));
    }

    /** Returns the root's attributes, without the count of steps. */
    public Map<String, Attribute> attributes() {
        return Collections.unmodifiableMap(attributes.byName());
    }

    Hdf5Object.AttributeSet attributeSet() {
        return attributes;
    }

    List<String> skippedAttributes() {
        return attributes.skipped();
    }

    List<Long> missingSteps() {
        return LongStream.range(0, stepped ? stepCount : 0)
                .filter(step -> !steps.containsKey(step))
                .boxed()
                .toList();
    }

    Hdf5Object group() {
        return group;
    }

    /** Returns the address of a step's group, which in a plain file is the root. */
    long address(long step) {
        Long address = stepped ? steps.get(step) : Long.valueOf(group.address());
        if (address == null) {
            throw new DamagedException(file.path() + " has no group " + Hdf5Names.step(step));
        }
        return address;
    }
}

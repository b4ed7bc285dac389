package org.jadios.bp.bp4;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.core.engine.Attributes;
import org.jadios.core.engine.Failures;
import org.jadios.core.kernel.ElementArray;

/**
 * The value of each BP4 or BP3 attribute at any step. These formats list an attribute in the step that defines or
 * changes it, and it stays in force from then on.
 */
final class AttributeHistory {
    private final Map<String, NavigableMap<Long, Attribute>> versions = new HashMap<>();

    /** For each step, the names of the attributes that have a version from it on, or that its index brought. */
    private final NavigableMap<Long, List<String>> changes = new TreeMap<>();

    private final ProducerInfo origin;
    private final Object dataset;

    AttributeHistory(ProducerInfo origin, Object dataset) {
        this.origin = origin;
        this.dataset = dataset;
    }

    /**
     * Adds the attributes of an index. Each counts from the step that it states, or from the given step if that is
     * earlier.
     */
    void add(MetadataCursor index, long latestStep) {
        for (IndexEntry entry : IndexEntry.readIndex(index, origin)) {
            if (!entry.hasKnownType()) {
                leaveOut(entry, "it has the unknown type number " + entry.typeCode());
                continue;
            }
            for (MetadataCursor sets = entry.sets(); sets.remaining() > 0; ) {
                Characteristics set = new Characteristics(sets, entry, Characteristics.Of.ATTRIBUTE, origin);
                if (set.unreadable != null) {
                    leaveOut(entry, set.unreadable);
                } else {
                    long from = Math.min(latestStep, set.step - 1);
                    versions.computeIfAbsent(entry.name(), name -> new TreeMap<>())
                            .put(from, decode(entry, set));
                    noteChange(from, entry.name());
                    if (from < latestStep) {
                        noteChange(latestStep, entry.name());
                    }
                }
            }
        }
    }

    private void noteChange(long step, String name) {
        changes.computeIfAbsent(step, unused -> new ArrayList<>(1)).add(name);
    }

    private void leaveOut(IndexEntry entry, String reason) {
        Failures.warn("Attribute '" + entry.name() + "' of " + dataset + " is left out: " + reason);
    }

    /** A numeric array of one element is stored like a single value, and reads as one. */
    private static Attribute decode(IndexEntry entry, Characteristics set) {
        MetadataCursor value = set.value;
        if (value == null) {
            throw entry.sets().damaged("attribute '" + entry.name() + "' has no value");
        }
        DataType<?, ?> type = entry.type();
        if (type != DataType.STRING) {
            return Attributes.ofBytes(
                    entry.name(), type, value.remaining() != type.size(), value.view(value.remaining()));
        }
        if (entry.typeCode() != IndexEntry.STRING_ARRAY) {
            return Attribute.of(
                    entry.name(),
                    DataType.STRING_BYTES,
                    ElementArray.decode(DataType.INT8, value.view(value.remaining())));
        }
        List<byte[]> strings = new ArrayList<>();
        while (value.remaining() > 0) {
            strings.add(ElementArray.decode(DataType.INT8, value.view(value.u16())));
        }
        return Attributes.ofStrings(entry.name(), true, strings);
    }

    /** Returns the attributes in force at a step. */
    Map<String, Attribute> at(long step) {
        return inForce(versions.keySet(), step);
    }

    /** Returns those of a step's attributes that may differ from an earlier step's. */
    Map<String, Attribute> after(long earlier, long step) {
        List<String> names = new ArrayList<>();
        changes.subMap(earlier, false, step, true).values().forEach(names::addAll);
        return inForce(names, step);
    }

    private Map<String, Attribute> inForce(Collection<String> names, long step) {
        Map<String, Attribute> current = new HashMap<>();
        for (String name : names) {
            Map.Entry<Long, Attribute> version =
                    Objects.requireNonNull(versions.get(name)).floorEntry(step);
            if (version != null) {
                current.put(name, version.getValue());
            }
        }
        return current;
    }
}

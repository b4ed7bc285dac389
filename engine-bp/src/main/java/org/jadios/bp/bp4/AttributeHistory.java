package org.jadios.bp.bp4;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.core.engine.Attributes;
import org.jadios.core.engine.Failures;

/** Each attribute's values by step. An attribute is listed when it is defined or changed, and then stays in force. */
final class AttributeHistory {
    private final Map<String, NavigableMap<Long, Attribute>> versions = new HashMap<>();
    private final Origin origin;
    private final Object dataset;

    AttributeHistory(Origin origin, Object dataset) {
        this.origin = origin;
        this.dataset = dataset;
    }

    /** Takes in an attribute index. An attribute counts from the step that it states, but no later than the given one. */
    void add(Cursor index, long latestStep) {
        for (Entry entry : Entry.readIndex(index, origin)) {
            if (!entry.hasKnownType()) {
                leaveOut(entry, "it has the unknown type number " + entry.typeCode());
                continue;
            }
            for (Cursor sets = entry.sets(); sets.remaining() > 0; ) {
                ItemSet set = new ItemSet(sets, entry, ItemSet.Of.ATTRIBUTE, origin);
                if (set.unreadable != null) {
                    leaveOut(entry, set.unreadable);
                } else {
                    versions.computeIfAbsent(entry.name(), name -> new TreeMap<>())
                            .put(Math.min(latestStep, set.step - 1), decode(entry, set));
                }
            }
        }
    }

    private void leaveOut(Entry entry, String reason) {
        Failures.warn("Attribute '" + entry.name() + "' of " + dataset + " is left out: " + reason);
    }

    /** A numeric array of one element is stored like a single value, and reads as one. */
    private static Attribute decode(Entry entry, ItemSet set) {
        Cursor value = set.value;
        if (value == null) {
            throw entry.sets().damaged("attribute '" + entry.name() + "' has no value");
        }
        DataType<?, ?> type = entry.type();
        if (type != DataType.STRING) {
            return Attributes.ofBytes(
                    entry.name(), type, value.remaining() != type.size(), value.view(value.remaining()));
        }
        if (entry.typeCode() != Entry.STRING_ARRAY) {
            return Attribute.of(entry.name(), DataType.STRING, value.text(value.remaining()));
        }
        List<String> strings = new ArrayList<>();
        while (value.remaining() > 0) {
            strings.add(value.string());
        }
        return Attributes.ofStrings(entry.name(), true, strings);
    }

    /** Returns the attributes in force at a step. */
    Map<String, Attribute> at(long step) {
        Map<String, Attribute> current = new HashMap<>();
        versions.forEach((name, byStep) -> {
            Map.Entry<Long, Attribute> version = byStep.floorEntry(step);
            if (version != null) {
                current.put(name, version.getValue());
            }
        });
        return current;
    }
}

package org.jadios.hdf5.read;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jadios.Attribute;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.parse.Hdf5Object;

/** The attributes that hold at one step of a file with step groups, collected from that step back to the root. */
public final class AttributesInForce {
    private final Map<String, Attribute> byName = new HashMap<>();
    private final Set<String> foreign = new HashSet<>();
    private final Set<String> changed = new HashSet<>();
    private long ownDigest;
    private long foreignDigest;

    AttributesInForce() {}

    /** Adds the attributes of an earlier step or of the root, except those that a later step has set. */
    void addEarlier(Hdf5Object.AttributeSet earlier) {
        for (Attribute attribute : earlier.byName().values()) {
            if (byName.containsKey(attribute.name())) {
                changed.add(attribute.name());
            } else {
                put(attribute, !earlier.hasUtf8Name(attribute.name()));
            }
        }
    }

    /** Adds the attributes that later steps have set, at a cost that does not grow with the earlier ones. */
    void addLater(AttributesInForce later) {
        for (Attribute attribute : later.byName.values()) {
            put(attribute, later.foreign.contains(attribute.name()));
        }
        changed.addAll(later.changed);
    }

    private void put(Attribute attribute, boolean isForeign) {
        Attribute replaced = byName.put(attribute.name(), attribute);
        if (replaced != null) {
            changed.add(attribute.name());
            count(-StepMark.digest(replaced), foreign.remove(attribute.name()));
        }
        if (isForeign) {
            foreign.add(attribute.name());
        }
        count(StepMark.digest(attribute), isForeign);
    }

    private void count(long digest, boolean isForeign) {
        foreignDigest += isForeign ? digest : 0;
        ownDigest += isForeign ? 0 : digest;
    }

    /**
     * Returns whether these attributes have the digest that a step's mark records. Those that another program wrote are
     * either additions, which the digest leaves out, or ours after h5repack copied them.
     */
    boolean hasDigest(long digest) {
        return digest == ownDigest || digest == ownDigest + foreignDigest;
    }

    /** Returns the attributes. */
    public Map<String, Attribute> byName() {
        return Collections.unmodifiableMap(byName);
    }

    /** Returns whether another program wrote the attribute. */
    public boolean isForeign(String name) {
        return foreign.contains(name);
    }

    /** Returns whether the attribute had another value in an earlier step. */
    public boolean hasChanged(String name) {
        return changed.contains(name);
    }
}

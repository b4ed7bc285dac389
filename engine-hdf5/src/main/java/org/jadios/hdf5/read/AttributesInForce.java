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
        earlier.byName().forEach((name, attribute) -> add(attribute, !earlier.hasUtf8Name(name)));
    }

    /** Adds the attributes that were in force at an earlier step, except those that a later step has set. */
    void addEarlier(AttributesInForce earlier) {
        earlier.byName.forEach((name, attribute) -> add(attribute, earlier.foreign.contains(name)));
        changed.addAll(earlier.changed);
    }

    private void add(Attribute attribute, boolean isForeign) {
        if (byName.putIfAbsent(attribute.name(), attribute) != null) {
            changed.add(attribute.name());
        } else if (isForeign) {
            foreign.add(attribute.name());
            foreignDigest += StepMark.digest(attribute);
        } else {
            ownDigest += StepMark.digest(attribute);
        }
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

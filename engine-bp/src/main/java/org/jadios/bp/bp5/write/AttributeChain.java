package org.jadios.bp.bp5.write;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jadios.Attribute;

/**
 * The end of the chain by which a BP5 step leads readers to the earlier steps that hold attributes. A step whose
 * attributes the next link all replaces is left out, so an attribute that changes in every step does not lengthen it.
 *
 * @param last the latest step that may hold attributes, or -1
 * @param names those of its attributes
 * @param earlier the step to go on with if those are all replaced
 */
record AttributeChain(long last, Set<String> names, long earlier) {
    static final AttributeChain EMPTY = new AttributeChain(-1, Set.of(), -1);

    /** Returns the chain after a step that stores the given attributes. */
    AttributeChain with(long step, List<Attribute> attributes) {
        Set<String> stored = new HashSet<>();
        for (Attribute attribute : attributes) {
            stored.add(attribute.name());
        }
        return new AttributeChain(step, stored, stored.containsAll(names) ? earlier : last);
    }
}

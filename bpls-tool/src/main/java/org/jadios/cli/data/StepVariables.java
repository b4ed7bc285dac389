package org.jadios.cli.data;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jadios.ReadEngine;
import org.jadios.Variable;

/**
 * Finds the variables in one group of a dataset's step, with the fields in place of each struct. It lists the step only once for
 * all its groups, of which one step can have thousands. A group is named without a leading slash and with a final one.
 */
public final class StepVariables {
    private final NavigableMap<String, Variable<?>> byName = new TreeMap<>();
    private long listedStep = -1;

    /** Returns the variables below a group, whether or not their names have a leading slash. */
    public List<Variable<?>> below(ReadEngine in, long step, String group) {
        if (step != listedStep) {
            List<Variable<?>> all = StructFields.innermost(in.variables(step));
            byName.clear();
            all.forEach(variable -> byName.put(variable.name(), variable));
            listedStep = step;
        }
        List<Variable<?>> found = new ArrayList<>();
        for (String start : List.of("/" + group, group)) {
            found.addAll(byName.subMap(start, start + Character.MAX_VALUE).values());
        }
        return found;
    }

    /** Returns the variables for which a step of a copy {@linkplain StepCopy#nameOf has a name}. */
    public List<Variable<?>> takenBy(ReadEngine in, StepCopy copy) {
        if (copy.from().isEmpty()) {
            return StructFields.innermost(in.variables(copy.step()));
        }
        List<Variable<?>> found = below(in, copy.step(), copy.from());
        String next = "";
        for (String skipped : List.of("/" + copy.topGroup(), copy.topGroup())) {
            found.addAll(byName.subMap(next, skipped).values());
            next = skipped + Character.MAX_VALUE;
        }
        found.addAll(byName.tailMap(next).values());
        return found;
    }
}

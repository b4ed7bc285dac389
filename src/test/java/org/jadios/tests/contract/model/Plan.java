package org.jadios.tests.contract.model;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jadios.Attribute;

/**
 * A whole dataset in memory.
 *
 * @param specs its variables, of which some may never be put
 * @param steps its steps
 */
public record Plan(List<Spec> specs, List<Step> steps) {
    /** Returns the numbers of the steps that have a variable. */
    public long[] stepsOf(Spec spec) {
        return IntStream.range(0, steps.size())
                .filter(step -> steps.get(step).has(spec))
                .asLongStream()
                .toArray();
    }

    /** Returns the attributes as of a step. */
    public SortedMap<String, Attribute> attributes(int step) {
        SortedMap<String, Attribute> table = new TreeMap<>();
        steps.subList(0, step + 1).forEach(s -> s.attributes().forEach(a -> table.put(a.name(), a)));
        return table;
    }

    /** Returns the dataset as it is after the given number of steps. */
    public Plan first(int count) {
        return new Plan(specs, steps.subList(0, count));
    }
}

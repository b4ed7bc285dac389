package org.jadios.cli.jadios.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jadios.cli.data.Elements;
import org.jadios.cli.data.Part;
import org.jadios.cli.data.Slabs;
import org.jadios.cli.jadios.common.Meter;
import org.jadios.cli.jadios.common.Names;
import org.jadios.cli.text.Family;
import org.jspecify.annotations.Nullable;

/** Walks two datasets step by step, and gathers how they differ. */
final class Comparison {
    record Rules(Names.Chosen chosen, Tolerance tolerance, boolean ignoreTypes) {}

    private record Pair(Part a, Part b, Findings findings) {}

    private final ReadEngine a;
    private final ReadEngine b;
    private final Rules rules;
    private final Meter meter;
    private final Elements left = new Elements();
    private final Elements right = new Elements();
    private final Findings dataset = new Findings();
    private final Map<String, Findings> variables = new TreeMap<>();
    private final Map<String, Findings> attributes = new TreeMap<>();
    private Map<String, Attribute> earlierA = Map.of();
    private Map<String, Attribute> earlierB = Map.of();
    private @Nullable String unreadable;

    Comparison(ReadEngine a, ReadEngine b, Rules rules, Meter meter) {
        this.a = a;
        this.b = b;
        this.rules = rules;
        this.meter = meter;
    }

    /** Notes chosen steps that only one dataset has. Attributes without a step equal them in one empty step. */
    void compareStepCounts(long[] chosen) {
        long common = Math.min(a.stepCount(), b.stepCount());
        if (common == 0) {
            compareAttributes(a.attributes(), b.attributes(), 0);
        }
        boolean oneEmptyStep = a.stepCount() + b.stepCount() == 1
                && a.variables().isEmpty()
                && b.variables().isEmpty()
                && !a.attributes().isEmpty();
        if (!oneEmptyStep && Arrays.stream(chosen).anyMatch(step -> step >= common)) {
            dataset.mismatch("steps", 0, a.stepCount() + " vs " + b.stepCount());
        }
    }

    /** Compares a step, which is one of {@code count}, if both datasets have it. */
    void compareStep(long step, int index, int count) {
        if (step >= a.stepCount() || step >= b.stepCount()) {
            return;
        }
        compareAttributes(a.attributes(step), b.attributes(step), step);
        Map<String, Variable<?>> inA = variablesOf(a, step);
        Map<String, Variable<?>> inB = variablesOf(b, step);
        List<Pair> pairs = new ArrayList<>();
        for (String name : union(inA.keySet(), inB.keySet())) {
            Variable<?> x = inA.get(name);
            Variable<?> y = inB.get(name);
            Findings findings = variables.computeIfAbsent(name, key -> new Findings());
            if (x == null || y == null) {
                onlyIn(x == null ? b : a, step, findings);
            } else if (isReadable(a, x) && isReadable(b, y)) {
                pairs.addAll(pair(x, y, step, findings));
            }
        }
        meter.begin(index, count, Part.elementCount(pairs.stream().map(Pair::a).toList()));
        pairs.forEach(this::compare);
    }

    private Map<String, Variable<?>> variablesOf(ReadEngine in, long step) {
        Map<String, Variable<?>> found = new HashMap<>();
        rules.chosen().at(in, step).forEach(variable -> found.put(variable.name(), variable));
        return found;
    }

    private boolean isReadable(ReadEngine in, Variable<?> variable) {
        Optional<String> reason = variable.unreadableReason();
        if (reason.isPresent() && unreadable == null) {
            unreadable =
                    "Cannot compare '" + variable.name() + "' of " + in.info().path() + ": " + reason.get();
        }
        return reason.isEmpty();
    }

    /** Notes how two variables differ in form, and returns the parts of theirs that can be compared. */
    private List<Pair> pair(Variable<?> x, Variable<?> y, long step, Findings findings) {
        boolean comparable = compareTypes(x.type(), y.type(), step, findings);
        boolean oneIsLocal = (x.kind() == Kind.LOCAL_ARRAY) != (y.kind() == Kind.LOCAL_ARRAY);
        if (oneIsLocal || (!rules.ignoreTypes() && asRead(x.kind()) != asRead(y.kind()))) {
            findings.mismatch("kind", step, x.kind() + " vs " + y.kind() + " at step " + step);
        }
        if (!comparable || oneIsLocal) {
            return List.of();
        }
        List<Part> partsA = Part.all(a, x, step);
        List<Part> partsB = Part.all(b, y, step);
        if (partsA.size() != partsB.size()) {
            findings.mismatch("blocks", step, partsA.size() + " vs " + partsB.size() + " blocks at step " + step);
        }
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < Math.min(partsA.size(), partsB.size()); i++) {
            Part one = partsA.get(i);
            Part other = partsB.get(i);
            if (one.box().equals(other.box())) {
                pairs.add(new Pair(one, other, findings));
            } else {
                String shapes = Arrays.toString(one.box().count()) + " vs "
                        + Arrays.toString(other.box().count());
                findings.mismatch("shape", step, "shape " + shapes + " at " + one.place());
            }
        }
        return pairs;
    }

    /** A local value equals the 1-D array that readers see, which a conversion may have made of it. */
    private static Kind asRead(Kind kind) {
        return kind == Kind.LOCAL_VALUE ? Kind.GLOBAL_ARRAY : kind;
    }

    /** Notes a difference of types, and returns whether the values can be compared all the same. */
    private boolean compareTypes(DataType<?, ?> x, DataType<?, ?> y, long step, Findings findings) {
        boolean comparable = x == y || (Family.of(x).isNumeric() && Family.of(y).isNumeric());
        if (!comparable || (!rules.ignoreTypes() && asStored(x) != asStored(y))) {
            findings.mismatch("type", step, "type " + x + " vs " + y + " at step " + step);
        }
        return comparable;
    }

    /** BP5 cannot tell a single char from an int8_t. */
    private static DataType<?, ?> asStored(DataType<?, ?> type) {
        return type == DataType.CHAR ? DataType.INT8 : type;
    }

    private void compare(Pair pair) {
        for (Box slab : pair.a().slabs()) {
            left.read(pair.a().with(slab));
            right.read(pair.b().with(slab));
            pair.findings().compare(left, right, rules.tolerance(), position -> place(pair.a(), slab, position));
            meter.advance(slab.elementCount());
        }
    }

    private static String place(Part part, Box slab, int position) {
        return part.place() + (slab.ndim() == 0 ? "" : " " + Arrays.toString(Slabs.indexAt(slab, position)));
    }

    /** Looks at an attribute only in the steps in which it changes in either dataset. */
    private void compareAttributes(Map<String, Attribute> inA, Map<String, Attribute> inB, long step) {
        for (String name : union(inA.keySet(), inB.keySet())) {
            Attribute x = inA.get(name);
            Attribute y = inB.get(name);
            boolean unchanged = Objects.equals(x, earlierA.get(name)) && Objects.equals(y, earlierB.get(name));
            if (unchanged || !rules.chosen().hasAttribute(name)) {
                continue;
            }
            Findings findings = attributes.computeIfAbsent(name, key -> new Findings());
            if (x == null || y == null) {
                onlyIn(x == null ? b : a, step, findings);
            } else if (compareTypes(x.type(), y.type(), step, findings)) {
                compare(x, y, step, findings);
            }
        }
        earlierA = inA;
        earlierB = inB;
    }

    private void compare(Attribute x, Attribute y, long step, Findings findings) {
        if (x.length() != y.length() || (!rules.ignoreTypes() && x.isArray() != y.isArray())) {
            findings.mismatch("shape", step, form(x) + " vs " + form(y) + " at step " + step);
        }
        if (x.length() == y.length()) {
            findings.compare(
                    Elements.of(x),
                    Elements.of(y),
                    rules.tolerance(),
                    index -> "step " + step + (x.isArray() ? " [" + index + "]" : ""));
        }
    }

    private static String form(Attribute attribute) {
        return attribute.isArray() ? "array of " + attribute.length() : "single value";
    }

    private void onlyIn(ReadEngine in, long step, Findings findings) {
        String aspect = in.equals(a) ? "only first" : "only second";
        findings.mismatch(aspect, step, "only in " + in.info().path() + " at step " + step);
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        Set<String> all = new TreeSet<>(some);
        all.addAll(others);
        return all;
    }

    boolean differs() {
        return !dataset.isEmpty()
                || !variables.values().stream().allMatch(Findings::isEmpty)
                || !attributes.values().stream().allMatch(Findings::isEmpty);
    }

    /** Returns why the first variable that had to be left out could not be compared. */
    Optional<String> unreadable() {
        return Optional.ofNullable(unreadable);
    }

    List<String> report() {
        List<String> lines = new ArrayList<>(dataset.lines("number of steps"));
        variables.forEach((name, findings) -> lines.addAll(findings.lines("variable " + name)));
        attributes.forEach((name, findings) -> lines.addAll(findings.lines("attribute " + name)));
        return lines;
    }
}

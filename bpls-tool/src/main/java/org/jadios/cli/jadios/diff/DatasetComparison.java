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
import org.jadios.cli.data.BoxPieces;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.NameOptions;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.text.TypeCategory;
import org.jspecify.annotations.Nullable;

/** Compares two datasets step by step for {@code jadios diff}, and collects their differences. */
final class DatasetComparison {
    record Rules(NameOptions.Chosen chosen, Tolerance tolerance, boolean ignoreTypes) {}

    private record Pair(VariablePart a, VariablePart b, Differences differences) {}

    private final ReadEngine a;
    private final ReadEngine b;
    private final Rules rules;
    private final ProgressBar progress;
    private final ElementBuffer left = new ElementBuffer();
    private final ElementBuffer right = new ElementBuffer();
    private final Differences dataset = new Differences();
    private final Map<String, Differences> variables = new TreeMap<>();
    private final Map<String, Differences> attributes = new TreeMap<>();
    private Map<String, Attribute> earlierA = Map.of();
    private Map<String, Attribute> earlierB = Map.of();
    private long earlierStep = -1;
    private @Nullable String unreadable;

    DatasetComparison(ReadEngine a, ReadEngine b, Rules rules, ProgressBar progress) {
        this.a = a;
        this.b = b;
        this.rules = rules;
        this.progress = progress;
    }

    /**
     * Records a difference if only one dataset has a selected step. A dataset with attributes and no steps equals one
     * with the same attributes in one empty step.
     */
    void compareStepCounts(long[] chosen) {
        long common = Math.min(a.stepCount(), b.stepCount());
        if (common == 0) {
            compareAttributes(
                    union(a.attributes().keySet(), b.attributes().keySet()), a.attributes(), b.attributes(), 0);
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
        compareAttributes(
                union(changedNames(a, earlierA, step), changedNames(b, earlierB, step)),
                a.attributes(step),
                b.attributes(step),
                step);
        earlierStep = step;
        Map<String, Variable<?>> inA = variablesOf(a, step);
        Map<String, Variable<?>> inB = variablesOf(b, step);
        List<Pair> pairs = new ArrayList<>();
        for (String name : union(inA.keySet(), inB.keySet())) {
            Variable<?> x = inA.get(name);
            Variable<?> y = inB.get(name);
            Differences differences = variables.computeIfAbsent(name, key -> new Differences());
            if (x == null || y == null) {
                onlyIn(x == null ? b : a, step, differences);
            } else if (isReadable(a, x) && isReadable(b, y)) {
                pairs.addAll(pair(x, y, step, differences));
            }
        }
        progress.begin(
                index,
                count,
                VariablePart.elementCount(pairs.stream().map(Pair::a).toList()));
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

    /** Records differences in type, kind and shape, and returns the pairs of parts whose values can be compared. */
    private List<Pair> pair(Variable<?> x, Variable<?> y, long step, Differences differences) {
        boolean comparable = compareTypes(x.type(), y.type(), step, differences);
        boolean oneIsLocal = (x.kind() == Kind.LOCAL_ARRAY) != (y.kind() == Kind.LOCAL_ARRAY);
        if (oneIsLocal || (!rules.ignoreTypes() && asRead(x.kind()) != asRead(y.kind()))) {
            differences.mismatch("kind", step, x.kind() + " vs " + y.kind() + " at step " + step);
        }
        if (!comparable || oneIsLocal) {
            return List.of();
        }
        List<VariablePart> partsA = VariablePart.all(a, x, step);
        List<VariablePart> partsB = VariablePart.all(b, y, step);
        if (partsA.size() != partsB.size()) {
            differences.mismatch("blocks", step, partsA.size() + " vs " + partsB.size() + " blocks at step " + step);
        }
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < Math.min(partsA.size(), partsB.size()); i++) {
            VariablePart one = partsA.get(i);
            VariablePart other = partsB.get(i);
            if (one.box().equals(other.box())) {
                pairs.add(new Pair(one, other, differences));
            } else {
                String shapes = Arrays.toString(one.box().count()) + " vs "
                        + Arrays.toString(other.box().count());
                differences.mismatch("shape", step, "shape " + shapes + " at " + one.place());
            }
        }
        return pairs;
    }

    /**
     * A local value equals the 1-D array that readers see, since {@code jadios convert} may turn it into that array.
     */
    private static Kind asRead(Kind kind) {
        return kind == Kind.LOCAL_VALUE ? Kind.GLOBAL_ARRAY : kind;
    }

    /** Records a difference of types, and returns whether the values can still be compared. */
    private boolean compareTypes(DataType<?, ?> x, DataType<?, ?> y, long step, Differences differences) {
        boolean comparable =
                x == y || (TypeCategory.of(x).isNumeric() && TypeCategory.of(y).isNumeric());
        if (!comparable || (!rules.ignoreTypes() && asStored(x) != asStored(y))) {
            differences.mismatch("type", step, "type " + x + " vs " + y + " at step " + step);
        }
        return comparable;
    }

    /** BP5 cannot tell a single char from an int8_t. */
    private static DataType<?, ?> asStored(DataType<?, ?> type) {
        return type == DataType.CHAR ? DataType.INT8 : type;
    }

    private void compare(Pair pair) {
        for (Box piece : pair.a().pieces()) {
            left.readExactly(pair.a().with(piece));
            right.readExactly(pair.b().with(piece));
            pair.differences().compare(left, right, rules.tolerance(), position -> place(pair.a(), piece, position));
            progress.advance(piece.elementCount());
        }
    }

    private static String place(VariablePart part, Box piece, int position) {
        return part.place() + (piece.ndim() == 0 ? "" : " " + Arrays.toString(BoxPieces.indexAt(piece, position)));
    }

    /** Returns the attributes that have come, changed or gone since the step that was compared last. */
    private Set<String> changedNames(ReadEngine in, Map<String, Attribute> earlier, long step) {
        Set<String> changed = in.changedAttributes(earlierStep > step ? -1 : earlierStep, step)
                .keySet();
        long added = changed.stream().filter(name -> !earlier.containsKey(name)).count();
        return earlier.size() + added == in.attributes(step).size() ? changed : union(changed, earlier.keySet());
    }

    /** HDF5 shows the root's attributes without the leading slash that a copy of openPMD must give them. */
    private static @Nullable Attribute find(String name, Map<String, Attribute> in, Map<String, Attribute> other) {
        String respelt = name.startsWith("/") ? name.substring(1) : "/" + name;
        return in.get(in.containsKey(name) || other.containsKey(respelt) ? name : respelt);
    }

    /** Compares an attribute only in the steps in which it changes in either dataset. */
    private void compareAttributes(
            Set<String> names, Map<String, Attribute> inA, Map<String, Attribute> inB, long step) {
        for (String name : names) {
            Attribute x = find(name, inA, inB);
            Attribute y = find(name, inB, inA);
            boolean unchanged = Objects.equals(x, earlierA.get(name)) && Objects.equals(y, earlierB.get(name));
            if (unchanged || (x == null && y == null) || !rules.chosen().hasAttribute(name)) {
                continue;
            }
            Differences differences = attributes.computeIfAbsent(name, key -> new Differences());
            if (x == null || y == null) {
                onlyIn(x == null ? b : a, step, differences);
            } else if (compareTypes(x.type(), y.type(), step, differences)) {
                compare(x, y, step, differences);
            }
        }
        earlierA = inA;
        earlierB = inB;
    }

    private void compare(Attribute x, Attribute y, long step, Differences differences) {
        if (x.length() != y.length() || (!rules.ignoreTypes() && x.isArray() != y.isArray())) {
            differences.mismatch("shape", step, form(x) + " vs " + form(y) + " at step " + step);
        }
        if (x.length() == y.length()) {
            differences.compare(
                    ElementBuffer.of(x),
                    ElementBuffer.of(y),
                    rules.tolerance(),
                    index -> "step " + step + (x.isArray() ? " [" + index + "]" : ""));
        }
    }

    private static String form(Attribute attribute) {
        return attribute.isArray() ? "array of " + attribute.length() : "single value";
    }

    private void onlyIn(ReadEngine in, long step, Differences differences) {
        String aspect = in.equals(a) ? "only first" : "only second";
        differences.mismatch(aspect, step, "only in " + in.info().path() + " at step " + step);
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        Set<String> all = new TreeSet<>(some);
        all.addAll(others);
        return all;
    }

    boolean differs() {
        return !dataset.isEmpty()
                || !variables.values().stream().allMatch(Differences::isEmpty)
                || !attributes.values().stream().allMatch(Differences::isEmpty);
    }

    /** Returns why the first variable that had to be left out could not be compared. */
    Optional<String> unreadable() {
        return Optional.ofNullable(unreadable);
    }

    List<String> report() {
        List<String> lines = new ArrayList<>(dataset.lines("number of steps"));
        variables.forEach((name, differences) -> lines.addAll(differences.lines("variable " + name)));
        attributes.forEach((name, differences) -> lines.addAll(differences.lines("attribute " + name)));
        return lines;
    }
}

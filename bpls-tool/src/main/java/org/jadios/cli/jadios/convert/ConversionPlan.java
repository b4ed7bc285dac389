package org.jadios.cli.jadios.convert;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.data.StepCopy;
import org.jadios.cli.data.StepVariables;
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.NameOptions;
import org.jadios.cli.openpmd.OpenPmdCopy;
import org.jspecify.annotations.Nullable;

/**
 * Checks from the input's metadata that {@code jadios convert} can copy all that was selected, before anything is
 * written, and decides how each variable is written.
 */
final class ConversionPlan {
    private static final long VARYING = -1;
    private static final String REFERENCE_KIND = "reference_kind";

    private final Path input;
    private final boolean plain;

    /** Whether an HDF5 output is in the Plain layout, in which each name is in one step. */
    private final boolean keepsPaths;

    /** Whether the output keeps its steps so far apart that a variable can have another type in each. */
    private final boolean typesMayChange;

    private final Set<String> notAlwaysFloat = new HashSet<>();

    private final List<StepCopy> steps;
    private final @Nullable OpenPmdCopy openPmd;
    private final NameOptions.Chosen chosen;
    private final Set<String> finerThanDouble = new TreeSet<>();
    private final Set<String> references = new TreeSet<>();
    private final Set<String> valuesWithZeros = new TreeSet<>();
    private final Set<String> attributesWithZeros = new TreeSet<>();
    private final Set<String> structs = new TreeSet<>();
    private final Set<String> unlikeTheirDimensions = new TreeSet<>();
    private final Map<String, Variable<?>> variables = new TreeMap<>();

    /** For each local value, how many values it has in every step, or {@link #VARYING}. */
    private final Map<String, Long> writers = new HashMap<>();

    /** For each of the output's variables, its names in the input. */
    private final Map<String, Set<String>> sources = new HashMap<>();

    private final LossSurvey losses = new LossSurvey();
    private long minimumRanks = 1;
    private String needsRanks = "";

    private ConversionPlan(
            ReadEngine in, long[] steps, NameOptions.Chosen chosen, @Nullable OpenPmdCopy openPmd, boolean toSeries) {
        this.openPmd = openPmd;
        this.input = in.info().path();
        boolean attributesOnly = in.stepCount() == 0 && !in.attributes().isEmpty();
        this.steps = attributesOnly
                ? List.of(new StepCopy(CopyInstructions.NO_STEP, 0))
                : openPmd != null
                        ? openPmd.steps()
                        : Arrays.stream(steps)
                                .mapToObj(step -> new StepCopy(step, in.fileNumber(step)))
                                .toList();
        this.chosen = chosen;
        plain = in.info().layout().equals("Plain");
        boolean joinsFiles = steps.length > 1 && !in.file(steps[0]).equals(input) && !toSeries;
        keepsPaths = openPmd != null || (plain && !joinsFiles);
        typesMayChange = toSeries || (openPmd != null && openPmd.groupsIterations());
    }

    /** The target is null if an openPMD input need not stay one. */
    static ConversionPlan of(
            ReadEngine in,
            long[] steps,
            NameOptions.Chosen chosen,
            boolean onlyNamed,
            OpenPmdCopy.@Nullable Target target) {
        ConversionPlan plan = new ConversionPlan(
                in,
                steps,
                chosen,
                target == null
                        ? null
                        : OpenPmdCopy.of(in, steps, chosen, onlyNamed, target).orElse(null),
                target != null && target.series());
        for (long step : steps) {
            chosen.at(in, step).forEach(variable -> plan.add(in, variable, step));
            in.variables(step).stream()
                    .filter(variable -> StructFields.hasFields(variable)
                            && chosen.variables().contains(variable.name()))
                    .forEach(struct -> plan.structs.add(struct.name()));
        }
        if (plan.openPmd == null) {
            plan.variables.keySet().forEach(name -> plan.sources.put(name, Set.of(name)));
        } else {
            StepVariables listing = new StepVariables();
            for (StepCopy step : plan.steps) {
                listing.takenBy(in, step).stream()
                        .map(Variable::name)
                        .filter(chosen.variables()::contains)
                        .forEach(name -> plan.sources
                                .computeIfAbsent(step.nameOf(name).orElseThrow(), output -> new HashSet<>())
                                .add(name));
            }
        }
        // Only HDF5 has references, and attributes with zeros. A reader marks the paths as which it shows references.
        if (steps.length > 0
                && in.info().format().equals("HDF5")
                && !in.info().producer().equals("jadios")) {
            in.attributes(steps[steps.length - 1]).keySet().stream()
                    .filter(name -> name.matches("(?s).*[./]" + REFERENCE_KIND) && chosen.hasAttribute(name))
                    .forEach(name ->
                            plan.references.add(name.substring(0, name.length() - REFERENCE_KIND.length() - 1)));
            in.attributes(steps[steps.length - 1]).values().stream()
                    .filter(attribute -> chosen.hasAttribute(attribute.name()) && TextWithZeros.isIn(attribute))
                    .forEach(attribute -> plan.attributesWithZeros.add(attribute.name()));
            if (plan.plain && (target == null || target.hdf5())) {
                plan.compareWithDimensions(in);
            }
        }
        return plan;
    }

    /** netCDF lets variables differ in length along an unlimited dimension. A copy's dimension is one only if it is empty. */
    private void compareWithDimensions(ReadEngine in) {
        Map<String, Attribute> attributes = in.attributes(0);
        variables.forEach((name, variable) -> {
            Attribute list = attributes.get(name + "/DIMENSION_LIST");
            List<Object> scales = list == null ? List.of() : list.values();
            for (int d = 0; d < scales.size(); d++) {
                Variable<?> scale = variables.get(scales.get(d).toString());
                if (scale != null && attributes.containsKey(scale.name() + "/_Netcdf4Dimid")) {
                    long[] length = in.shape(scale, 0);
                    long[] shape = in.shape(variable, 0);
                    if (length.length > 0 && length[0] > 0 && d < shape.length && shape[d] != length[0]) {
                        unlikeTheirDimensions.add(name);
                    }
                }
            }
        });
    }

    private void add(ReadEngine in, Variable<?> variable, long step) {
        String name = variable.name();
        variable.unreadableReason().ifPresent(reason -> {
            throw cannotConvert(name, reason);
        });

        Variable<?> first = variables.computeIfAbsent(name, key -> variable);
        if (first.kind() != variable.kind()
                || (first.type() != variable.type() && (!typesMayChange || variable.kind() == Kind.LOCAL_VALUE))) {
            throw cannotConvert(name, "its type or kind changes at step " + step);
        }
        if (!isFloatArray(variable)) {
            notAlwaysFloat.add(name);
        }
        if (variable.kind().isValue() && variable.type() == DataType.LONG_DOUBLE) {
            ElementBuffer values = new ElementBuffer()
                    .read(VariablePart.all(in, variable, step).get(0));
            if (IntStream.range(0, values.size()).anyMatch(i -> isRounded(values, i))) {
                finerThanDouble.add(name);
            }
        }
        if (plain && TextWithZeros.isIn(in, variable, step)) {
            valuesWithZeros.add(name);
        }
        if (variable.kind() == Kind.LOCAL_VALUE) {
            long count = in.shape(variable, step)[0];
            writers.merge(name, count, (before, now) -> before.equals(now) ? before : VARYING);
            if (variable.type() == DataType.STRING && count > minimumRanks) {
                minimumRanks = count;
                needsRanks = name;
            }
        }
    }

    /** Prepares for a lossy copy, which can take a pass over the elements. See {@link LossSurvey#add}. */
    void surveyLosses(ReadEngine in, boolean recording) {
        for (long step : steps.stream().mapToLong(StepCopy::step).distinct().toArray()) {
            if (step != CopyInstructions.NO_STEP) {
                chosen.at(in, step).stream()
                        .filter(ConversionPlan::isFloatArray)
                        .forEach(array -> losses.add(in, array, step, recording));
            }
        }
    }

    private static boolean isFloatArray(Variable<?> variable) {
        return !variable.kind().isValue()
                && (variable.type() == DataType.FLOAT32 || variable.type() == DataType.FLOAT64);
    }

    /** Returns the warnings of that survey, given the arrays that were compressed with loss. */
    List<String> lossWarnings(Set<String> compressed) {
        return losses.warnings(compressed);
    }

    private static boolean isRounded(ElementBuffer values, int index) {
        double near = values.real(index);
        return values.exceedsDouble(index)
                && (Double.isInfinite(near) || values.exact(index).compareTo(new BigDecimal(near)) != 0);
    }

    private UnsupportedException cannotConvert(String name, String reason) {
        return new UnsupportedException(
                "Cannot convert '" + name + "' of " + input + ": " + reason + ". --exclude leaves it out");
    }

    /** Returns the fewest ranks needed. A local string value stays one, so it needs a rank per string. */
    int minimumRanks() {
        return (int) Math.min(minimumRanks, Integer.MAX_VALUE);
    }

    /**
     * Returns the instructions for {@code size} ranks. A local value with another number of elements becomes an array.
     */
    CopyInstructions instructions(int size) {
        if (size < minimumRanks) {
            throw cannotConvert(
                    needsRanks, "it holds a string for each of " + minimumRanks + " ranks, so it needs as many");
        }
        Set<String> arrays = new HashSet<>();
        Set<String> floatArrays = new HashSet<>();
        Set<String> values = new HashSet<>();
        variables.forEach((name, variable) -> {
            boolean staysValue = variable.kind() == Kind.GLOBAL_VALUE
                    || (variable.kind().isValue() && variable.type() == DataType.STRING)
                    || writers.getOrDefault(name, VARYING) == size;
            (staysValue && !valuesWithZeros.contains(name) ? values : arrays).add(name);
            if (!notAlwaysFloat.contains(name) && !losses.mustStayExact(name)) {
                floatArrays.add(name);
            }
        });
        return new CopyInstructions(
                steps,
                arrays,
                floatArrays,
                values,
                sources,
                chosen::hasAttribute,
                openPmd,
                openPmd != null && openPmd.needsCharsAsNumbers(),
                keepsPaths);
    }

    /** Returns a warning for each unexpected way in which the output will differ from the input. */
    List<String> warnings(CopyInstructions instructions) {
        List<String> warnings = new ArrayList<>();
        if (!steps.isEmpty() && steps.get(0).step() == CopyInstructions.NO_STEP) {
            warnings.add(input + " has no steps, so its attributes went into one empty step");
        }
        if (!structs.isEmpty()) {
            warnings.add("Structs cannot be written, so each field of '" + String.join("', '", structs)
                    + "' became a variable of its own, of the same name");
        }
        if (!references.isEmpty()) {
            warnings.add("References cannot be written, so those of '" + String.join("', '", references)
                    + "' became strings with their targets' paths");
        }
        if (!unlikeTheirDimensions.isEmpty()) {
            warnings.add("Unlimited dimensions became fixed, so netCDF cannot read all of '"
                    + String.join("', '", unlikeTheirDimensions)
                    + "' in the copy: their length is not their dimension's. jadios and h5py can");
        }
        valuesWithZeros.forEach(name ->
                warnings.add("The string '" + name + "' has a zero inside, so it became an array of one string"));
        attributesWithZeros.forEach(name ->
                warnings.add("The attribute '" + name + "' has a zero inside a string, so it became an array of char"));
        finerThanDouble.stream()
                .filter(instructions.values()::contains)
                .forEach(name -> warnings.add("The long double value '" + name + "' was rounded to double precision"));
        return warnings;
    }
}

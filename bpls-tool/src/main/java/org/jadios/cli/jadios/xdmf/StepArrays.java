package org.jadios.cli.jadios.xdmf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.cli.jadios.xdmf.Frame.StoredArray;
import org.jadios.cli.openpmd.Iteration;

/** The arrays of one step that XDMF can refer to, and where each lies in the HDF5 file. */
final class StepArrays {
    /** What every build of HDF5 decodes without a plugin. */
    private static final Set<String> BUILT_IN =
            Set.of("deflate", "zlib", "shuffle", "fletcher32", "nbit", "scaleoffset");

    private final ReadEngine in;
    private final long step;
    private final Warnings warnings;
    private final Map<String, Variable<?>> variables = new LinkedHashMap<>();
    private final NavigableMap<String, StoredArray> arrays = new TreeMap<>();
    private final Set<String> dimensions;

    /** The layout is that of the file which holds the step. */
    StepArrays(ReadEngine in, long step, String layout, Predicate<String> chosen, Warnings warnings)
            throws IOException {
        this.in = in;
        this.step = step;
        this.warnings = warnings;
        for (Variable<?> variable : in.variables(step)) {
            if (variable.kind().isValue()) {
                continue;
            }
            Optional<String> reason = whyNot(variable);
            if (reason.isEmpty()) {
                variables.put(relative(variable.name()), variable);
            } else if (chosen.test(relative(variable.name()))) {
                warnings.leftOut(variable.name(), reason.get());
            }
        }
        dimensions = variables.keySet().stream()
                .flatMap(name -> dimensionNames(name).stream())
                .collect(Collectors.toSet());
        boolean series = !in.file(step).equals(in.info().path());
        Path file = in.file(step).toRealPath();
        long stepInFile = series ? 0 : step;
        long stepsInFile = series ? 1 : in.stepCount();
        variables.forEach((name, variable) -> {
            List<Long> shape = Arrays.stream(in.shape(variable, step)).boxed().toList();
            String dataset =
                    (layout.equals("Steps") ? "/Step" + stepInFile + "/" : "/") + Iteration.storedName(in, step, name);
            boolean overTime = layout.equals("NetCDF") && !(shape.size() == 1 && dimensions.contains(name));
            OptionalLong row = overTime ? OptionalLong.of(stepInFile) : OptionalLong.empty();
            arrays.put(
                    name,
                    new StoredArray(
                            file,
                            dataset,
                            variable.type(),
                            shape,
                            row,
                            stepsInFile,
                            () -> in.getAsDoubles(variable, Selection.all().atStep(step))));
        });
    }

    /** Returns a name without its leading slash, as all names here are. */
    static String relative(String name) {
        return name.startsWith("/") ? name.substring(1) : name;
    }

    private static Optional<String> whyNot(Variable<?> variable) {
        if (variable.unreadableReason().isPresent()) {
            return Optional.of("it cannot be read");
        } else if (variable.kind() == Kind.LOCAL_ARRAY) {
            return Optional.of("a local array has no shape");
        } else if (!variable.type().isReal()) {
            return Optional.of("XDMF has no type " + variable.type());
        }
        return XdmfWriter.canName(variable.name())
                ? Optional.empty()
                : Optional.of("XDMF cannot refer to a name with ':', '|' or a control character");
    }

    NavigableSet<String> names() {
        return arrays.navigableKeySet();
    }

    Optional<StoredArray> find(String name) {
        return Optional.ofNullable(arrays.get(name));
    }

    Variable<?> variable(String name) {
        return Optional.ofNullable(variables.get(name)).orElseThrow();
    }

    /** Returns an array that the output will refer to, and warns if ParaView may be unable to decode it. */
    StoredArray use(String name) {
        for (String operator : in.operators(variable(name), step)) {
            if (!BUILT_IN.contains(operator)) {
                warnings.add("ParaView needs HDF5's plugin for " + operator + " on its HDF5_PLUGIN_PATH to read", name);
            }
        }
        return find(name).orElseThrow();
    }

    List<String> dimensionNames(String name) {
        return in.dimensionNames(variable(name), step);
    }

    /** Returns whether an array holds the coordinates along a dimension: it is 1-D, and has that dimension's name. */
    boolean isCoordinates(String name) {
        return dimensions.contains(name.substring(name.lastIndexOf('/') + 1))
                && find(name).filter(array -> array.shape().size() == 1).isPresent();
    }
}

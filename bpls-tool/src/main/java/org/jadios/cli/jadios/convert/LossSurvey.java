package org.jadios.cli.jadios.convert;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.data.VariablePart;

/**
 * Finds the arrays that a lossy copy would harm beyond its error bound. A marker of missing data, such as -9999, would no
 * longer equal its {@code _FillValue} and count as a measurement, so an array that holds one is copied exactly. So are netCDF's coordinates,
 * which other programs match by equality. Of an array
 * that is already lossy the errors add up, which the user is told.
 */
final class LossSurvey {
    private static final Set<String> LOSSY_OPERATORS = Set.of("zfp", "sz3");

    private final Set<String> marked = new TreeSet<>();
    private final Set<String> coordinates = new TreeSet<>();
    private final Set<String> alreadyLossy = new TreeSet<>();

    /**
     * Looks at one step of an array of floats or doubles.
     *
     * @param recording whether steps will follow that cannot be seen yet, and may hold a marker that this one only declares
     */
    void add(ReadEngine in, Variable<?> array, long step, boolean recording) {
        String name = array.name();
        Attribute role = in.attributes().get(name + "/CLASS");
        if (role != null && role.values().equals(List.of("DIMENSION_SCALE"))) {
            coordinates.add(name);
            return;
        }
        if (!marked.contains(name)
                && !markers(in.attributes(), array).isEmpty()
                && (recording || holdsAny(in, array, step, markers(in.attributes(step), array)))) {
            marked.add(name);
        }
        if (!alreadyLossy.contains(name) && !Collections.disjoint(in.operators(array, step), LOSSY_OPERATORS)) {
            alreadyLossy.add(name);
        }
    }

    /** Leaves out NaN and infinities, which zfp never changes. */
    private static List<Double> markers(Map<String, Attribute> attributes, Variable<?> array) {
        return Stream.of("/_FillValue", "/missing_value")
                .flatMap(suffix -> Stream.ofNullable(attributes.get(array.name() + suffix)))
                .filter(attribute -> attribute.type().isReal())
                .flatMap(attribute -> attribute.values().stream()
                        .map(value -> attribute.type().trueValue((Number) value)))
                .map(marker -> array.type() == DataType.FLOAT32 ? marker.floatValue() : marker.doubleValue())
                .filter(Double::isFinite)
                .toList();
    }

    private static boolean holdsAny(ReadEngine in, Variable<?> array, long step, List<Double> markers) {
        ElementBuffer elements = new ElementBuffer();
        for (VariablePart part : VariablePart.all(in, array, step)) {
            for (Box piece : part.pieces()) {
                elements.read(part.with(piece));
                for (double marker : markers) {
                    if (IntStream.range(0, elements.size()).anyMatch(i -> elements.real(i) == marker)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    boolean mustStayExact(String name) {
        return marked.contains(name) || coordinates.contains(name);
    }

    /** Returns what the user should know, given the arrays that were compressed with loss. */
    List<String> warnings(Set<String> compressed) {
        List<String> warnings = new ArrayList<>();
        if (!marked.isEmpty()) {
            warnings.add("zfp would change the _FillValue or missing_value that marks missing data in '"
                    + String.join("', '", marked) + "', so the copy of each is exact");
        }
        List<String> twice = alreadyLossy.stream().filter(compressed::contains).toList();
        if (!twice.isEmpty()) {
            warnings.add("The input is already lossy in '" + String.join("', '", twice)
                    + "', so the two errors add up. Without --compress zfp, or with --exact, nothing more is lost");
        }
        return warnings;
    }
}

package org.jadios;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Interprets the attributes by which netCDF and HDF5 describe a variable, for the methods of {@link ReadEngine} that offer them. */
final class Conventions {
    /** What netCDF leaves in the unwritten parts of a float or double variable that has no {@code _FillValue}. */
    private static final double DEFAULT_FILL = 0x1.ep122;

    private final Map<String, Attribute> attributes;
    private final String variable;

    Conventions(Map<String, Attribute> attributes, Variable<?> variable) {
        this(attributes, variable.name());
    }

    private Conventions(Map<String, Attribute> attributes, String variable) {
        this.attributes = attributes;
        this.variable = variable;
    }

    private List<Object> values(String name) {
        Attribute attribute = attributes.get(variable + "/" + name);
        return attribute == null ? List.of() : attribute.values();
    }

    private List<Number> numbers(String name) {
        Attribute attribute = attributes.get(variable + "/" + name);
        return attribute == null || !attribute.type().isReal()
                ? List.of()
                : attribute.values().stream()
                        .map(value -> attribute.type().trueValue((Number) value))
                        .toList();
    }

    private double factor(String name, double otherwise) {
        List<Number> numbers = numbers(name);
        if (attributes.containsKey(variable + "/" + name) && numbers.size() != 1) {
            throw new UnsupportedException(
                    "Cannot unpack '" + variable + "': its attribute " + name + " is not one number");
        }
        return numbers.isEmpty() ? otherwise : numbers.get(0).doubleValue();
    }

    /** Writes the values that some stored elements stand for into the same range of another array. */
    <A> void unpack(DataType<A, ?> type, A stored, int from, int to, double[] into) {
        double scale = factor("scale_factor", 1);
        double offset = factor("add_offset", 0);
        boolean integers = !(stored instanceof double[] || stored instanceof float[]);
        String opposite = String.valueOf(!type.isUnsigned());
        boolean otherSign = values("_Unsigned").stream().anyMatch(value -> opposite.equalsIgnoreCase(value.toString()));
        double modulus = integers && otherSign ? Math.scalb(1.0, Byte.SIZE * type.size()) : 0;
        List<Number> marks = new ArrayList<>(numbers("_FillValue"));
        if (marks.isEmpty() && !integers) {
            marks.add(DEFAULT_FILL);
        }
        marks.addAll(numbers("missing_value"));
        double[] missing = marks.stream()
                .mapToDouble(mark -> stored instanceof float[] ? mark.floatValue() : mark.doubleValue())
                .toArray();
        for (int i = from; i < to; i++) {
            double value = into[i];
            if (modulus > 0) {
                value += value < 0 ? modulus : type.isUnsigned() && value >= modulus / 2 ? -modulus : 0;
            }
            for (int m = 0; m < missing.length; m++) {
                // Different 64-bit integers can round to the same double.
                if ((into[i] == missing[m] || value == missing[m])
                        && !(stored instanceof long[] exact
                                && !(marks.get(m) instanceof Double)
                                && exact[i] != marks.get(m).longValue())) {
                    value = Double.NaN;
                }
            }
            into[i] = offset == 0 ? value * scale : value * scale + offset;
        }
    }

    Map<Long, String> enumNames() {
        List<Object> names = values("enum_names");
        List<Number> values = numbers("enum_values");
        Map<Long, String> byValue = new TreeMap<>();
        for (int i = 0; names.size() == values.size() && i < names.size(); i++) {
            byValue.put(values.get(i).longValue(), names.get(i).toString());
        }
        return Collections.unmodifiableMap(byValue);
    }

    /** Returns the names of the first dimensions, or none. */
    List<String> dimensionNames() {
        List<Object> given = values("_ARRAY_DIMENSIONS");
        if (!given.isEmpty()) {
            return given.stream().map(Object::toString).toList();
        } else if (!values("CLASS").equals(List.of("DIMENSION_SCALE"))) {
            List<Object> labels = values("DIMENSION_LABELS");
            List<Object> scales = values("DIMENSION_LIST");
            int slash = variable.lastIndexOf('/');
            if (labels.isEmpty() && scales.isEmpty() && slash > 0 && !variable.endsWith("/items")) {
                // A field has the dimensions of its struct, but the items of sequences do not. A group has none.
                return new Conventions(attributes, variable.substring(0, slash)).dimensionNames();
            }
            return IntStream.range(0, Math.max(labels.size(), scales.size()))
                    .mapToObj(d -> d < labels.size() && !labels.get(d).equals("")
                            ? labels.get(d).toString()
                            : d < scales.size() ? leaf(scales.get(d).toString()) : "")
                    .toList();
        }
        // A coordinate variable is its own first dimension, and gives any others by their numbers.
        List<String> names = new ArrayList<>(List.of(leaf(variable)));
        numbers("_Netcdf4Coordinates").stream().skip(1).forEach(id -> names.add(dimensionWithId(id)));
        return names;
    }

    private String dimensionWithId(Number id) {
        String suffix = "/_Netcdf4Dimid";
        for (Attribute attribute : attributes.values()) {
            if (attribute.name().endsWith(suffix) && attribute.values().equals(List.of(id.intValue()))) {
                String owner = attribute.name().substring(0, attribute.name().length() - suffix.length());
                if (attributes.containsKey(owner + "/CLASS")) {
                    return leaf(owner);
                }
            }
        }
        return "";
    }

    private static String leaf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}

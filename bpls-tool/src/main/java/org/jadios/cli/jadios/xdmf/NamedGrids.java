package org.jadios.cli.jadios.xdmf;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.UnsupportedException;
import org.jadios.cli.jadios.xdmf.Frame.Axis;
import org.jadios.cli.jadios.xdmf.Frame.EvenAxis;
import org.jadios.cli.jadios.xdmf.Frame.Grid;
import org.jadios.cli.jadios.xdmf.Frame.ListedAxis;
import org.jadios.cli.jadios.xdmf.Frame.Mesh;
import org.jadios.cli.jadios.xdmf.Frame.Particles;
import org.jadios.cli.jadios.xdmf.Frame.StoredArray;
import org.jadios.cli.jadios.xdmf.Frame.Term;
import org.jadios.cli.jadios.xdmf.Frame.Values;
import org.jspecify.annotations.Nullable;

/** Tells the fields and particles of a step by their shapes, their names and netCDF's conventions. */
final class NamedGrids {
    private static final List<String> POSITIONS = List.of("position", "positions", "pos", "coordinates", "xyz", "x");

    private final ReadEngine in;
    private final long step;
    private final StepArrays arrays;
    private final Predicate<String> chosen;
    private final Warnings warnings;
    private final String timeName;
    private final Map<String, Attribute> attributes;
    /** The positions of each kind of particle, by the group that holds its arrays. */
    private final Map<String, List<String>> species = new LinkedHashMap<>();

    /**
     * Looks at a step.
     *
     * @param positions arrays that the user names as positions, each as one name or as several
     */
    NamedGrids(
            ReadEngine in,
            long step,
            StepArrays arrays,
            Predicate<String> chosen,
            List<List<String>> positions,
            String timeName,
            Warnings warnings) {
        this.in = in;
        this.step = step;
        this.arrays = arrays;
        this.chosen = chosen;
        this.warnings = warnings;
        this.timeName = timeName;
        this.attributes = in.attributes(step);
        positions.stream().filter(this::arePositions).forEach(names -> species.put(groupOfPositions(names), names));
        for (String leaf : POSITIONS) {
            for (String name : arrays.names()) {
                if (name.equals(groupOf(name) + leaf)) {
                    addSpecies(List.of(name));
                }
            }
        }
        for (String name : arrays.names()) {
            String group = groupOf(name);
            if (name.equals(group + "x")) {
                addSpecies(Stream.of("x", "y", "z")
                        .map(axis -> group + axis)
                        .filter(arrays.names()::contains)
                        .toList());
            }
        }
    }

    private void addSpecies(List<String> positions) {
        if (arePositions(positions) && positions.stream().noneMatch(arrays::isCoordinates)) {
            species.putIfAbsent(groupOfPositions(positions), positions);
        }
    }

    /** Returns whether the names are those of one array {@code [n, 2]} or {@code [n, 3]}, or of two or three {@code [n]}. */
    boolean arePositions(List<String> names) {
        if (!arrays.names().containsAll(names)) {
            return false;
        }
        Set<List<Long>> shapes = names.stream().map(this::shapeOf).collect(Collectors.toSet());
        List<Long> shape = shapeOf(names.get(0));
        long axes = names.size() > 1 ? names.size() : shape.get(shape.size() - 1);
        return shapes.size() == 1 && shape.size() == (names.size() > 1 ? 1 : 2) && (axes == 2 || axes == 3);
    }

    /** The particles of {@code e/position/x} and {@code e/position/y} are those of the group {@code e}. */
    private static String groupOfPositions(List<String> names) {
        String group = groupOf(names.get(0));
        String above = group.isEmpty() ? "" : groupOf(group.substring(0, group.length() - 1));
        return POSITIONS.stream().anyMatch(leaf -> group.equals(above + leaf + "/")) ? above : group;
    }

    private static String groupOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    /** Returns the step as one frame, or as a frame for each element if its time is an array along a dimension. */
    List<Frame> frames() {
        if (!arrays.isCoordinates(timeName)) {
            OptionalDouble time = in.variables(step).stream()
                    .filter(variable -> StepArrays.relative(variable.name()).equals(timeName))
                    .filter(variable -> variable.kind() == Kind.GLOBAL_VALUE
                            && variable.type().isReal())
                    .mapToDouble(
                            variable -> in.getUnpacked(variable, Selection.all().atStep(step))[0])
                    .findFirst();
            return List.of(new Frame(in.fileNumber(step), time, grids(0)));
        }
        double[] times =
                in.getUnpacked(arrays.variable(timeName), Selection.all().atStep(step));
        List<Frame> frames = new ArrayList<>();
        for (int row = 0; row < times.length; row++) {
            frames.add(new Frame(row, OptionalDouble.of(times[row]), grids(row)));
        }
        return frames;
    }

    private List<Grid> grids(int row) {
        Map<String, Particles> particles = new LinkedHashMap<>();
        species.forEach((group, names) -> particles.put(group, particles(group, names, row)));
        Map<List<Axis>, Mesh> meshes = new LinkedHashMap<>();
        Map<String, Particles> shown = new LinkedHashMap<>();
        for (String name : arrays.names()) {
            if (!chosen.test(name) || arrays.isCoordinates(name)) {
                continue;
            }
            List<Long> shape = shapeOf(name);
            Particles owner = ownerOf(name, particles);
            if (owner != null) {
                if (owner.count() > 0) {
                    shown.put(owner.name(), owner);
                }
                boolean position = species.values().stream().anyMatch(names -> names.contains(name));
                if (!position && shape.size() == 2 && shape.get(1) == 2) {
                    warnings.leftOut(name, "a vector needs three components");
                } else if (!position) {
                    owner.values().put(name, values(name, row));
                }
            } else if (shape.isEmpty() || shape.size() > 4 || (shape.size() == 4 && shape.get(3) != 3)) {
                warnings.leftOut(
                        name, "a field has one to three dimensions, and a fourth of length 3 if it is a vector");
            } else if (attribute(name, "_Unsigned")
                    .filter(flag -> flag.values().contains("true"))
                    .isPresent()) {
                warnings.leftOut(name, "ParaView would not heed the attribute _Unsigned");
            } else if (!shape.contains(0L)) {
                meshes.computeIfAbsent(axes(name, row), axes -> new Mesh(name, axes, new LinkedHashMap<>()))
                        .values()
                        .put(name, values(name, row));
            }
        }
        return Stream.<Grid>concat(meshes.values().stream(), shown.values().stream())
                .toList();
    }

    private Particles particles(String group, List<String> names, int row) {
        List<Values> positions =
                new ArrayList<>(names.stream().map(name -> values(name, row)).toList());
        if (positions.size() == 2) {
            positions.add(Values.of(positions.get(0).terms().get(0).array(), 0, 0));
        }
        String name = group.isEmpty() ? "particles" : group.substring(0, group.length() - 1);
        return new Particles(name, shapeOf(names.get(0)).get(0), positions, new LinkedHashMap<>());
    }

    /** Returns the particles of the nearest group above an array, if it has a number or a vector for each of them. */
    private @Nullable Particles ownerOf(String name, Map<String, Particles> particles) {
        List<Long> shape = shapeOf(name);
        for (int end = name.length(); end >= 0; end = name.lastIndexOf('/', end - 1)) {
            String group = groupOf(name.substring(0, end));
            Particles owner = particles.get(group);
            if (owner != null
                    && (shape.equals(List.of(owner.count()))
                            || shape.equals(List.of(owner.count(), 3L))
                            || shape.equals(List.of(owner.count(), 2L)))) {
                return owner;
            }
        }
        return null;
    }

    private List<Axis> axes(String name, int row) {
        List<Long> shape = shapeOf(name);
        List<String> dimensions = arrays.dimensionNames(name);
        List<Axis> axes = new ArrayList<>();
        for (int d = 0; d < Math.min(3, shape.size()); d++) {
            String dimension = dimensions.get(dimensions.size() - shape.size() + d);
            long length = shape.get(d);
            axes.add(Stream.of(groupOf(name) + dimension, dimension)
                    .filter(axis -> arrays.isCoordinates(axis) && shapeOf(axis).equals(List.of(length)))
                    .<Axis>map(axis -> new ListedAxis(length, values(axis, row)))
                    .findFirst()
                    .orElse(new EvenAxis(length, 0, 1)));
        }
        return axes;
    }

    private boolean isOverTime(String name) {
        return arrays.isCoordinates(timeName)
                && arrays.dimensionNames(name)
                                .indexOf(timeName.substring(groupOf(timeName).length()))
                        == 0;
    }

    /** Returns the shape that an array has in a frame. */
    private List<Long> shapeOf(String name) {
        List<Long> shape = arrays.find(name).orElseThrow().shape();
        return isOverTime(name) ? shape.subList(1, shape.size()) : shape;
    }

    private Values values(String name, int row) {
        StoredArray array = arrays.use(name);
        List<Double> missing = Stream.of("_FillValue", "missing_value")
                .flatMap(mark ->
                        attribute(name, mark).filter(found -> found.type().isReal()).stream())
                .flatMap(mark -> Arrays.stream(mark.asDoubles()).boxed())
                .map(mark -> array.type() == DataType.FLOAT32 ? mark.floatValue() : mark.doubleValue())
                .filter(Double::isFinite)
                .distinct()
                .toList();
        Term term = new Term(isOverTime(name) ? array.atRow(row) : array, number(name, "scale_factor", 1));
        return new Values(List.of(term), number(name, "add_offset", 0), missing);
    }

    private double number(String name, String attribute, double otherwise) {
        return attribute(name, attribute)
                .map(found -> {
                    if (found.length() == 1 && found.type().isReal() && Double.isFinite(found.asDouble())) {
                        return found.asDouble();
                    }
                    throw new UnsupportedException("Cannot unpack '%s' of %s: its attribute %s is not one number"
                            .formatted(name, in.info().path(), attribute));
                })
                .orElse(otherwise);
    }

    private Optional<Attribute> attribute(String name, String attribute) {
        return Optional.ofNullable(attributes.get(arrays.variable(name).name() + "/" + attribute));
    }
}

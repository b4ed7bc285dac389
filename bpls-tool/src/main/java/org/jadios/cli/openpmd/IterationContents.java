package org.jadios.cli.openpmd;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jadios.Attribute;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;

/** The meshes and particles of one iteration of an openPMD series, in SI units. */
public final class IterationContents {
    private final Iteration iteration;
    private final SortedMap<String, Attribute> ofSeries;
    private final SortedMap<String, Attribute> attributes;
    private final NavigableSet<String> arrays = new TreeSet<>();

    /** One component of a record. If it is constant, {@code value} has it, and no array does. */
    public record Component(String array, double unit, OptionalDouble value) {}

    /** One component of a mesh, with its first point and spacing in metres. Axes are in the order of the array's. */
    public record Field(
            Component component, boolean cartesian, List<String> axes, List<Double> origin, List<Double> spacing) {}

    /**
     * Particles of one kind.
     *
     * @param position for each axis, the components whose sum gives the position along it
     */
    public record Species(Map<String, List<Component>> position, Map<String, Component> records) {}

    /** Looks at an iteration, and at those of the given arrays that belong to it. Their names have no leading slash. */
    public IterationContents(ReadEngine in, Iteration iteration, NavigableSet<String> arrays) {
        this.iteration = iteration;
        this.ofSeries = in.attributes(iteration.step());
        arrays.subSet(iteration.group(), iteration.group() + Character.MAX_VALUE)
                .forEach(array -> iteration.pathOf(array).ifPresent(this.arrays::add));
        this.attributes = iteration.attributes(in, this.arrays);
    }

    /** Returns the number that the simulation gave this iteration. */
    public long number() {
        return iteration.number();
    }

    /** Returns the time in seconds. */
    public OptionalDouble time() {
        return numbers("time").stream()
                .mapToDouble(time -> time * number("timeUnitSI", 1))
                .findFirst();
    }

    /** Returns the components of the meshes by names such as {@code E/x}. */
    public Map<String, Field> fields() {
        String meshes = path("/meshesPath", "meshes/");
        Map<String, Field> fields = new LinkedHashMap<>();
        components(meshes).forEach((name, component) -> {
            String mesh = meshes + name.split("/", -1)[0] + "/";
            boolean reversed = words(mesh + "dataOrder").equals(List.of("F"));
            List<String> axes = new ArrayList<>(words(mesh + "axisLabels"));
            List<Double> steps = numbers(mesh + "gridSpacing");
            List<Double> origin = new ArrayList<>();
            List<Double> spacing = new ArrayList<>();
            for (int d = 0; d < steps.size(); d++) {
                double unit = element(mesh + "gridUnitSI", d, 1);
                double shift = element(meshes + name + "/position", d, 0) * steps.get(d);
                origin.add((element(mesh + "gridGlobalOffset", d, 0) + shift) * unit);
                spacing.add(steps.get(d) * unit);
            }
            if (reversed) {
                List.of(axes, origin, spacing).forEach(Collections::reverse);
            }
            boolean cartesian = words(mesh + "geometry").stream().allMatch("cartesian"::equals);
            fields.put(name, new Field(component, cartesian, axes, origin, spacing));
        });
        return fields;
    }

    /** Returns the particles by the names of their species. Their records have names such as {@code momentum/x}. */
    public Map<String, Species> species() {
        Map<String, Species> species = new LinkedHashMap<>();
        components(path("/particlesPath", "particles/")).forEach((name, component) -> {
            String[] parts = name.split("/", 3);
            if (parts.length == 1 || parts[1].equals("particlePatches")) {
                return;
            }
            Species own = species.computeIfAbsent(parts[0], key -> new Species(new TreeMap<>(), new TreeMap<>()));
            if (parts.length == 3 && (parts[1].equals("position") || parts[1].equals("positionOffset"))) {
                own.position()
                        .computeIfAbsent(parts[2], axis -> new ArrayList<>())
                        .add(component);
            } else {
                own.records().put(name.substring(parts[0].length() + 1), component);
            }
        });
        return species;
    }

    /** Returns the arrays and constant components in a group, by their names within it. */
    private Map<String, Component> components(String below) {
        Map<String, Component> components = new TreeMap<>();
        for (String array : arrays.subSet(below, below + Character.MAX_VALUE)) {
            components.put(array.substring(below.length()), component(array, OptionalDouble.empty()));
        }
        for (String name : attributes.subMap(below, below + Character.MAX_VALUE).keySet()) {
            String owner = Iteration.parentOf(name);
            if (name.endsWith("/value") && owner.startsWith(below) && attributes.containsKey(owner + "/shape")) {
                OptionalDouble value = OptionalDouble.of(number(name, Double.NaN));
                components.putIfAbsent(owner.substring(below.length()), component(owner, value));
            }
        }
        return components;
    }

    private Component component(String name, OptionalDouble value) {
        return new Component(iteration.group() + name, number(name + "/unitSI", 1), value);
    }

    private String path(String attribute, String otherwise) {
        String path = Iteration.text(ofSeries, attribute);
        return path.isEmpty() ? otherwise : path.endsWith("/") ? path : path + "/";
    }

    private double number(String name, double otherwise) {
        return element(name, 0, otherwise);
    }

    /** A single number holds for all axes. */
    private double element(String name, int index, double otherwise) {
        List<Double> numbers = numbers(name);
        if (numbers.size() > 1 && index >= numbers.size()) {
            throw new UnsupportedException(
                    "The attribute '" + iteration.group() + name + "' lacks a number for axis " + index);
        }
        return numbers.isEmpty() ? otherwise : numbers.get(Math.min(index, numbers.size() - 1));
    }

    private List<Double> numbers(String name) {
        return find(name).filter(attribute -> attribute.type().isReal()).stream()
                .flatMap(attribute -> Arrays.stream(attribute.asDoubles()).boxed())
                .toList();
    }

    private List<String> words(String name) {
        return find(name).stream()
                .flatMap(attribute -> attribute.values().stream())
                .map(Object::toString)
                .toList();
    }

    private Optional<Attribute> find(String name) {
        return Optional.ofNullable(attributes.get(name));
    }
}

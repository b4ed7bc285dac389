package org.jadios.cli.jadios.xdmf;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.xdmf.Frame.Axis;
import org.jadios.cli.jadios.xdmf.Frame.EvenAxis;
import org.jadios.cli.jadios.xdmf.Frame.Grid;
import org.jadios.cli.jadios.xdmf.Frame.Mesh;
import org.jadios.cli.jadios.xdmf.Frame.Particles;
import org.jadios.cli.jadios.xdmf.Frame.StoredArray;
import org.jadios.cli.jadios.xdmf.Frame.Term;
import org.jadios.cli.jadios.xdmf.Frame.Values;
import org.jadios.cli.openpmd.IterationContents;
import org.jadios.cli.openpmd.IterationContents.Component;
import org.jadios.cli.openpmd.IterationContents.Field;
import org.jadios.cli.openpmd.IterationContents.Species;

/** Turns the meshes and particles of an openPMD iteration into grids. */
record IterationGrids(StepArrays arrays, Predicate<String> chosen, Warnings warnings) {
    Frame frame(IterationContents iteration) {
        Map<String, Field> fields = iteration.fields();
        Map<List<Axis>, Mesh> meshes = new LinkedHashMap<>();
        fields.forEach((name, field) -> values(name, field.component()).ifPresent(values -> {
            List<Long> shape = values.shape();
            if (!field.cartesian()
                    || shape.size() > 3
                    || shape.size() != field.spacing().size()) {
                warnings.leftOut(name, "a mesh must be Cartesian, with a spacing for each of up to three axes");
            } else if (!shape.contains(0L)) {
                List<String> shown = new ArrayList<>(field.axes());
                Collections.reverse(shown);
                warnOfOtherAxes(shown, name);
                List<Axis> axes = IntStream.range(0, shape.size())
                        .<Axis>mapToObj(d -> new EvenAxis(
                                shape.get(d),
                                field.origin().get(d),
                                field.spacing().get(d)))
                        .toList();
                meshes.computeIfAbsent(axes, key -> new Mesh(name, axes, new LinkedHashMap<>()))
                        .values()
                        .put(name, values);
            }
        }));
        // ParaView's X is always the last dimension of a mesh, whatever its label, so the particles must follow the
        // meshes.
        List<String> labels = new ArrayList<>(fields.values().stream()
                .filter(Field::cartesian)
                .map(Field::axes)
                .findFirst()
                .orElse(List.of()));
        Collections.reverse(labels);
        List<String> axes = Stream.concat(
                        labels.stream().filter(Set.of("x", "y", "z")::contains), Stream.of("x", "y", "z"))
                .distinct()
                .toList();
        List<Grid> grids = new ArrayList<>(meshes.values());
        iteration
                .species()
                .forEach((name, species) -> particles(name, species, axes).ifPresent(grids::add));
        return new Frame(iteration.number(), iteration.time(), grids);
    }

    /** Swapped axes give a mirror image, which looks plausible. */
    private void warnOfOtherAxes(List<String> shown, String name) {
        if (Collections.indexOfSubList(List.of("x", "y", "z"), shown) != 0) {
            warnings.add(
                    "ParaView's axes, from X on, are " + DisplayText.printable(String.join(", ", shown)) + " of", name);
        }
    }

    private Optional<Particles> particles(String name, Species species, List<String> axes) {
        List<Component> parts =
                species.position().values().stream().flatMap(List::stream).toList();
        if (Stream.concat(parts.stream(), species.records().values().stream())
                .noneMatch(component -> component.value().isEmpty() && chosen.test(component.array()))) {
            return Optional.empty();
        }
        List<StoredArray> stored = parts.stream()
                .filter(part -> part.value().isEmpty())
                .map(part -> arrays.use(part.array()))
                .toList();
        Set<List<Long>> shapes = stored.stream().map(StoredArray::shape).collect(Collectors.toSet());
        if (shapes.size() != 1
                || stored.get(0).shape().size() != 1
                || !axes.containsAll(species.position().keySet())) {
            warnings.leftOut(name, "particles need their positions along x, y or z in 1-D arrays of one length");
            return Optional.empty();
        }
        warnOfOtherAxes(axes, name);
        List<Values> positions = axes.stream()
                .map(axis -> sum(species.position().getOrDefault(axis, List.of()), stored.get(0)))
                .toList();
        Map<String, Values> records = new LinkedHashMap<>();
        species.records()
                .forEach((record, component) -> values(name + "/" + record, component)
                        .ifPresent(values -> {
                            if (shapes.contains(values.shape())) {
                                records.put(record, values);
                            } else {
                                warnings.leftOut(name + "/" + record, "it has not one number for each particle");
                            }
                        }));
        long count = stored.get(0).shape().get(0);
        return count == 0 ? Optional.empty() : Optional.of(new Particles(name, count, positions, records));
    }

    /** XDMF has no constant arrays, so a constant is added to zero times another array of that length. */
    private Values sum(List<Component> components, StoredArray ofSameLength) {
        List<Term> terms = new ArrayList<>();
        double constant = 0;
        for (Component component : components) {
            if (component.value().isPresent()) {
                constant += component.value().getAsDouble() * component.unit();
            } else {
                terms.add(new Term(arrays.use(component.array()), component.unit()));
            }
        }
        return terms.isEmpty() ? Values.of(ofSameLength, 0, constant) : new Values(terms, constant, List.of());
    }

    private Optional<Values> values(String name, Component component) {
        if (component.value().isPresent()) {
            warnings.leftOut(name, "a constant component has no array");
            return Optional.empty();
        }
        return Optional.of(component.array())
                .filter(chosen)
                .map(array -> Values.of(arrays.use(array), component.unit(), 0));
    }
}

package org.jadios.cli.jadios.common;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jadios.cli.data.NamePatterns;
import org.jadios.cli.data.StructFields;
import picocli.CommandLine.Option;

/** The {@code --variable} and {@code --exclude} options, which select variables and their attributes by name. */
public final class NameOptions {
    @Option(
            names = {"-v", "-d", "--variable"},
            paramLabel = "NAME",
            description =
                    "Only this variable or group, or those of a shell pattern in which * stops at a slash and ** does not. Repeatable.")
    private List<String> wanted = new ArrayList<>();

    @Option(
            names = {"-x", "--exclude"},
            paramLabel = "NAME",
            description = "Not this variable, attribute or group, or those of a pattern. Repeatable.")
    private List<String> excluded = new ArrayList<>();

    /**
     * The names that the options select in a dataset.
     *
     * @param known the names of all variables and fields in the chosen steps
     * @param variables the names of the chosen ones
     * @param excluded the names that were given to {@code --exclude}
     */
    public record Chosen(Set<String> known, Set<String> variables, Set<String> excluded) {
        /** Returns the chosen variables that a step has, with the chosen fields in place of each struct. */
        public List<Variable<?>> at(ReadEngine in, long step) {
            return StructFields.innermost(in.variables(step)).stream()
                    .filter(variable -> variables.contains(variable.name()))
                    .toList();
        }

        /** Returns whether an attribute is selected. It is, unless it is excluded or its variable is not selected. */
        public boolean hasAttribute(String name) {
            String owner = ownerOf(name);
            return !excluded.contains(name) && (owner.isEmpty() || variables.contains(owner));
        }

        /** Returns the variable that an attribute describes, as {@code T/unit} does {@code T}, or an empty string. */
        public String ownerOf(String attribute) {
            for (int end = attribute.lastIndexOf('/'); end > 0; end = attribute.lastIndexOf('/', end - 1)) {
                if (known.contains(attribute.substring(0, end))) {
                    return attribute.substring(0, end);
                }
            }
            return "";
        }
    }

    /** Returns whether variables were asked for by name. */
    public boolean isGiven() {
        return !wanted.isEmpty();
    }

    /**
     * Applies the options to the given steps of the datasets. Each {@code --variable} must match in at least one
     * dataset, and each {@code --exclude} in at least one step. Damage in other steps than the given ones fails nothing.
     */
    public Chosen of(long[] steps, ReadEngine... datasets) {
        Set<String> known = new HashSet<>();
        Set<String> everything = new HashSet<>();
        Map<String, Set<String>> fields = new HashMap<>();
        List<String> paths = new ArrayList<>();
        for (ReadEngine in : datasets) {
            long[] own =
                    Arrays.stream(steps).filter(step -> step < in.stepCount()).toArray();
            for (long step : own) {
                addNames(in.variables(step), known, fields);
                // The last step has the attributes of all earlier ones, unless each is a file of its own.
                if (!excluded.isEmpty() && !in.file(step).equals(in.info().path())) {
                    everything.addAll(in.attributes(step).keySet());
                }
            }
            everything.addAll((own.length == 0 ? in.attributes() : in.attributes(own[own.length - 1])).keySet());
            paths.add((own.length < in.stepCount() ? "the chosen steps of " : "")
                    + in.info().path());
        }
        everything.addAll(known);
        Set<String> variables = new HashSet<>(wanted.isEmpty() ? known : Set.of());
        for (String mask : wanted) {
            List<String> matches = matching(mask, known, known);
            if (matches.isEmpty()) {
                throw new NotFoundException("No variable matches '" + mask + "' in " + String.join(" or ", paths));
            }
            variables.addAll(matches);
        }

        Set<String> dropped = new HashSet<>();
        for (String mask : excluded) {
            List<String> matches = matching(mask, everything, known);
            if (matches.isEmpty() && Arrays.stream(datasets).noneMatch(in -> mayMatchAnyStep(mask, in))) {
                List<String> names = Arrays.stream(datasets)
                        .map(in -> in.info().path().toString())
                        .toList();
                throw new NotFoundException(
                        "--exclude '" + mask + "' matches no variable or attribute in " + String.join(" or ", names));
            }
            dropped.addAll(matches);
        }
        return choose(known, variables, dropped, fields);
    }

    /** Applies the options to a stream's current step. A pattern need not match, since later steps may differ. */
    public Chosen ofCurrentStep(ReadEngine in) {
        Set<String> known = new HashSet<>();
        Map<String, Set<String>> fields = new HashMap<>();
        addNames(in.variables(), known, fields);
        Set<String> everything = new HashSet<>(known);
        everything.addAll(in.attributes().keySet());
        Set<String> variables = new HashSet<>(wanted.isEmpty() ? known : Set.of());
        wanted.forEach(mask -> variables.addAll(matching(mask, known, known)));
        Set<String> dropped = new HashSet<>();
        excluded.forEach(mask -> dropped.addAll(matching(mask, everything, known)));
        return choose(known, variables, dropped, fields);
    }

    /** Adds the names of variables and of their fields, and for each struct the names of all fields within it. */
    private static void addNames(List<Variable<?>> variables, Set<String> known, Map<String, Set<String>> fields) {
        for (Variable<?> variable : StructFields.withAll(variables)) {
            known.add(variable.name());
            if (StructFields.hasFields(variable)) {
                Set<String> within = fields.computeIfAbsent(variable.name(), name -> new HashSet<>());
                StructFields.withAll(variable.fields()).forEach(field -> within.add(field.name()));
            }
        }
    }

    /** A struct stands for its fields, and a field comes with the attributes of its struct. */
    private static Chosen choose(
            Set<String> known, Set<String> variables, Set<String> dropped, Map<String, Set<String>> fields) {
        addFields(variables, fields);
        addFields(dropped, fields);
        fields.forEach((struct, within) -> {
            if (!Collections.disjoint(within, variables)) {
                variables.add(struct);
            }
        });
        variables.removeAll(dropped);
        return new Chosen(known, variables, dropped);
    }

    private static void addFields(Set<String> names, Map<String, Set<String>> fields) {
        fields.forEach((struct, within) -> {
            if (names.contains(struct)) {
                names.addAll(within);
            }
        });
    }

    /** A name that only other steps have is no mistake, as in a script that converts one step at a time. */
    private static boolean mayMatchAnyStep(String mask, ReadEngine in) {
        try {
            Set<String> names = new HashSet<>(in.attributes().keySet());
            StructFields.withAll(in.variables()).forEach(variable -> names.add(variable.name()));
            return !matching(mask, names, Set.of()).isEmpty();
        } catch (DamagedException inAStepThatWasNotChosen) {
            return true;
        }
    }

    /**
     * A pattern that equals a name matches only that name, so that names with wildcard characters can be selected. One that
     * matches no variable also stands for the groups that it matches.
     */
    private static List<String> matching(String mask, Collection<String> names, Set<String> variables) {
        if (names.contains(mask)) {
            return List.of(mask);
        }
        List<String> matches = matchingAny(List.of(mask), names);
        return mask.isEmpty() || matches.stream().anyMatch(variables::contains)
                ? matches
                : matchingAny(List.of(mask, mask + "/"), names);
    }

    private static List<String> matchingAny(List<String> masks, Collection<String> names) {
        return names.stream().filter(NamePatterns.ofShellPatterns(masks)::match).toList();
    }
}

package org.jadios.cli.openpmd;

import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jadios.Attribute;
import org.jadios.ReadEngine;
import org.jadios.cli.data.StepVariables;
import org.jadios.cli.jadios.common.NameOptions;

/**
 * Extends a choice of variables to openPMD's attributes. A mesh, species or record whose arrays are all left out goes with them,
 * since a reader would fail on what remains. Constant components, which are only attributes, stay with their mesh or species.
 */
final class ChosenRecords {
    private final NameOptions.Chosen chosen;
    private final boolean onlyNamed;
    private final Paths inAnyIteration = new Paths();
    private final StepVariables listing = new StepVariables();

    /** The paths of arrays, and of the groups that have any or chosen arrays below them. */
    private static final class Paths {
        final Set<String> arrays = new HashSet<>();
        final Set<String> withArrays = new HashSet<>();
        final Set<String> withChosen = new HashSet<>();

        void add(String path, boolean isChosen) {
            arrays.add(path);
            addWithGroups(path, withArrays);
            if (isChosen) {
                addWithGroups(path, withChosen);
            }
        }
    }

    /** {@code onlyNamed} says that variables were asked for by name, and not just excluded. */
    ChosenRecords(NameOptions.Chosen chosen, boolean onlyNamed) {
        this.chosen = chosen;
        this.onlyNamed = onlyNamed;
        for (String name : chosen.known()) {
            Iteration.pathInAny(name).ifPresent(path -> inAnyIteration.add(path, isChosen(name)));
        }
    }

    private static void addWithGroups(String path, Collection<String> to) {
        for (String part = path; !part.isEmpty(); part = Iteration.parentOf(part)) {
            to.add(part);
        }
    }

    boolean isChosen(String variable) {
        return chosen.variables().contains(variable);
    }

    /** Returns whether any iteration has a chosen array below a group such as {@code meshes/}. */
    boolean hasChosenBelow(String group) {
        return inAnyIteration.withChosen.contains(group.replaceFirst("/$", ""));
    }

    boolean isExcluded(String attribute) {
        return chosen.excluded().contains(attribute);
    }

    /** Returns the names of an iteration's variables by their paths. */
    Map<String, String> variables(ReadEngine in, Iteration iteration) {
        Map<String, String> found = new TreeMap<>();
        listing.below(in, iteration.step(), iteration.group())
                .forEach(variable -> found.put(iteration.pathOf(variable.name()).orElseThrow(), variable.name()));
        return found;
    }

    /** Returns whether an iteration has a group of its own, of which nothing is wanted. */
    boolean leavesOut(ReadEngine in, Iteration iteration) {
        Collection<String> variables = variables(in, iteration).values();
        return iteration.group().equals("data/" + iteration.number() + "/")
                && (onlyNamed || !variables.isEmpty())
                && variables.stream().noneMatch(this::isChosen);
    }

    /** Returns the attributes of an iteration that a copy keeps, by their paths. */
    SortedMap<String, Attribute> attributes(ReadEngine in, Iteration iteration) {
        Paths here = new Paths();
        variables(in, iteration).forEach((path, variable) -> here.add(path, isChosen(variable)));
        SortedMap<String, Attribute> kept = iteration.attributes(in, here.arrays);
        kept.values().removeIf(attribute -> isExcluded(attribute.name()));
        Set<String> withConstants = new HashSet<>();
        for (Map.Entry<String, Attribute> entry : kept.entrySet()) {
            String owner = Iteration.parentOf(entry.getKey());
            if (entry.getKey().endsWith("/value") && !inAnyIteration.arrays.contains(owner)) {
                addWithGroups(owner, withConstants);
            }
        }
        kept.keySet().removeIf(path -> isEmptied(Iteration.parentOf(path), here, withConstants));
        return kept;
    }

    private boolean isEmptied(String owner, Paths here, Set<String> withConstants) {
        for (String group = owner; group.contains("/"); group = Iteration.parentOf(group)) {
            boolean meshOrSpecies = !Iteration.parentOf(group).contains("/");
            Paths paths = here.withArrays.contains(group) ? here : inAnyIteration;
            boolean unwanted =
                    paths.withArrays.contains(group) ? !paths.withChosen.contains(group) : meshOrSpecies && onlyNamed;
            if (unwanted && (meshOrSpecies || !withConstants.contains(group))) {
                return true;
            }
        }
        return false;
    }
}

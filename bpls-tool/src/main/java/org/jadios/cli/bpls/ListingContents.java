package org.jadios.cli.bpls;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jadios.Attribute;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jadios.cli.data.StructFields;

/**
 * The variables and attributes that {@code bpls} lists for a dataset or for one of its steps.
 *
 * @param step the step, or empty for the whole dataset
 * @param allVariables all variables and fields, matching or not, or none if only attributes are listed
 * @param allAttributes all attributes, matching or not, or none if they are not listed
 * @param variables the variables that match
 * @param attributes the attributes that match
 */
record ListingContents(
        OptionalLong step,
        List<Variable<?>> allVariables,
        Collection<Attribute> allAttributes,
        List<VariableSummary> variables,
        List<Attribute> attributes) {

    static ListingContents of(ReadEngine in, OptionalLong step, BplsArguments arguments, boolean withMinMax) {
        List<Variable<?>> allVariables = List.of();
        if (!arguments.has(BplsOption.ONLY_ATTRIBUTES)) {
            allVariables = step.isPresent() ? in.variables(step.getAsLong()) : in.variables();
        }
        Collection<Attribute> allAttributes = List.of();
        if (arguments.has(BplsOption.ATTRIBUTES) || arguments.has(BplsOption.ONLY_ATTRIBUTES)) {
            allAttributes = (step.isPresent() ? in.attributes(step.getAsLong()) : in.attributes()).values();
        }
        List<Variable<?>> variables = new ArrayList<>();
        addMatching(allVariables, arguments, variables);
        List<Attribute> attributes = new ArrayList<>(allAttributes);
        attributes.removeIf(attribute -> !arguments.masks().match(attribute.name()));
        return new ListingContents(
                step,
                StructFields.withAll(allVariables),
                allAttributes,
                VariableSummary.of(in, variables, step, withMinMax),
                attributes);
    }

    /** A struct that matches brings all its fields. */
    private static void addMatching(List<Variable<?>> variables, BplsArguments arguments, List<Variable<?>> into) {
        for (Variable<?> variable : variables) {
            if (arguments.masks().match(variable.name())) {
                into.addAll(StructFields.withAll(List.of(variable)));
            } else if (StructFields.hasFields(variable)) {
                addMatching(variable.fields(), arguments, into);
            }
        }
    }

    boolean isEmpty() {
        return variables.isEmpty() && attributes.isEmpty();
    }

    /** Returns the names of the compression operators in the whole dataset. Name patterns do not apply. */
    static SortedSet<String> operators(ReadEngine in) {
        SortedSet<String> names = new TreeSet<>();
        for (long step = 0; step < in.stepCount(); step++) {
            for (Variable<?> variable : in.variables(step)) {
                names.addAll(in.operators(variable, step));
            }
        }
        return names;
    }
}

package org.jadios.cli.data;

import java.util.ArrayList;
import java.util.List;
import org.jadios.Variable;

/** Replaces or follows structs by their fields, through which the commands read them. */
public final class StructFields {
    private StructFields() {}

    /** Returns some variables, each followed by all the fields within it. */
    public static List<Variable<?>> withAll(List<Variable<?>> variables) {
        List<Variable<?>> all = new ArrayList<>();
        for (Variable<?> variable : variables) {
            all.add(variable);
            if (hasFields(variable)) {
                all.addAll(withAll(variable.fields()));
            }
        }
        return all;
    }

    /** Returns some variables, with each struct replaced by its innermost fields. */
    public static List<Variable<?>> innermost(List<Variable<?>> variables) {
        List<Variable<?>> all = withAll(variables);
        all.removeIf(StructFields::hasFields);
        return all;
    }

    /** Returns whether a variable is a struct that can be read. */
    public static boolean hasFields(Variable<?> variable) {
        return variable.unreadableReason().isEmpty() && !variable.fields().isEmpty();
    }
}

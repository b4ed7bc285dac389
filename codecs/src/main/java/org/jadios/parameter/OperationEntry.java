package org.jadios.parameter;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A request to compress one variable, as the user typed it in a program or a configuration file. Not checked yet.
 *
 * @param operator has the variable's name as its key, and the operator's name as its value
 * @param parameters the operator's parameters; a later one overrides an earlier one of the same name
 */
public record OperationEntry(ConfigEntry operator, List<ConfigEntry> parameters) {
    /** Returns the entry for a program's call. The origin begins every message about it. */
    public static OperationEntry of(String variable, String operator, Map<String, String> parameters, String origin) {
        String where = origin + ", operation on " + Spelling.quote(variable);
        List<ConfigEntry> entries = new ArrayList<>();
        for (Map.Entry<String, String> parameter : new TreeMap<>(parameters).entrySet()) {
            entries.add(new ConfigEntry(parameter.getKey(), parameter.getValue(), where));
        }
        return new OperationEntry(new ConfigEntry(variable, operator, origin), List.copyOf(entries));
    }

    /** Returns the name of the variable. */
    public String variable() {
        return operator.key();
    }
}

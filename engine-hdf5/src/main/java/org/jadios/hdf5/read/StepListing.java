package org.jadios.hdf5.read;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.core.engine.VariableSpec;

/**
 * The variables of a step that jadios wrote, and the names in its groups. A variable keeps its type and kind, so another step
 * with the same names has the same variables, and can list them without reading their headers.
 *
 * @param names the links of each group, by the group's path below the step's, which is empty or ends with a slash
 */
record StepListing(Collection<VariableSpec<?>> variables, Map<String, Set<String>> names) {
    StepListing {
        variables = List.copyOf(variables);
    }
}

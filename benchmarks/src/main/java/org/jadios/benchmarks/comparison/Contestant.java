package org.jadios.benchmarks.comparison;

import java.util.Map;
import java.util.TreeMap;

/**
 * One configuration that a benchmark row measures: an implementation with its parameters. Where an implementation has
 * several, the fastest one counts.
 *
 * @param parameters engine parameters
 * @param threads how many threads of a rank run the plain loop
 */
record Contestant(Implementation implementation, Map<String, String> parameters, int threads) {
    Contestant(Implementation implementation, Map<String, String> parameters) {
        this(implementation, parameters, 1);
    }

    String label() {
        return implementation.label()
                + (parameters.isEmpty() ? "" : " " + new TreeMap<>(parameters))
                + (threads == 1 ? "" : ", " + threads + " threads");
    }
}

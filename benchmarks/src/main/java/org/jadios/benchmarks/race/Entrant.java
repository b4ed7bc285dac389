package org.jadios.benchmarks.race;

import java.util.Map;
import java.util.TreeMap;

/**
 * One way in which a side takes part. Where a side has several, its fastest counts.
 *
 * @param parameters engine parameters
 * @param threads how many threads of a rank make bare calls
 */
record Entrant(Side side, Map<String, String> parameters, int threads) {
    Entrant(Side side, Map<String, String> parameters) {
        this(side, parameters, 1);
    }

    String label() {
        return side.label()
                + (parameters.isEmpty() ? "" : " " + new TreeMap<>(parameters))
                + (threads == 1 ? "" : ", " + threads + " threads");
    }
}

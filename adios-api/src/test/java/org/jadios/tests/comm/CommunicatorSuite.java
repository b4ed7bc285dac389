package org.jadios.tests.comm;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jadios.RankTask;

/**
 * The test cases that a communicator must pass on any transport. The tests of thread ranks and of MPI both run them.
 * Each case gets a communicator of its own, which it may leave unusable.
 */
public final class CommunicatorSuite {
    private CommunicatorSuite() {}

    /**
     * Returns the cases for the given number of ranks, by name. The ranks go to the nodes in turn, equally many to
     * each.
     */
    public static Map<String, RankTask> cases(int ranks, int nodes) {
        Map<String, RankTask> cases = new LinkedHashMap<>();
        CollectiveCases.addTo(cases, nodes);
        MessageCases.addTo(cases, ranks);
        if (ranks >= 3) {
            FailureCases.addTo(cases);
        }
        return cases;
    }
}

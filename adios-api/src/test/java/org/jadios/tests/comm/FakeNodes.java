package org.jadios.tests.comm;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jadios.Communicator;
import org.jadios.RankTask;
import org.jadios.transport.ThreadNetwork;

/** Runs thread ranks that report several node numbers, and whose messages can be counted. */
public final class FakeNodes {
    private FakeNodes() {}

    /** Runs the body on ranks that lie on the given nodes. */
    public static void run(int ranks, IntUnaryOperator nodeOfRank, RankTask body) {
        run(new ThreadNetwork(ranks, nodeOfRank), body);
    }

    /** Runs the body on a network, whose {@code endpoint(rank).collectiveCount()} it can read meanwhile. */
    public static void run(ThreadNetwork network, RankTask body) {
        try {
            List<Throwable> failures = network.run(rank -> Communicator.Internal.run(rank, body));
            if (!failures.isEmpty()) {
                throw new AssertionError(failures.size() + " rank(s) failed", failures.get(0));
            }
        } catch (InterruptedException e) {
            throw new AssertionError("Interrupted", e);
        }
    }
}

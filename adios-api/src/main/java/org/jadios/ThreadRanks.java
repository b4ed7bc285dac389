package org.jadios;

import java.util.List;
import org.jadios.transport.ThreadNetwork;

/**
 * Runs ranks as threads of this process, with no MPI.
 *
 * <pre>{@code
 * ThreadRanks.run(4, comm -> System.out.println(comm.rank() + " of " + comm.size()));
 * }</pre>
 */
public final class ThreadRanks {
    private ThreadRanks() {}

    /**
     * Runs the body once per rank, each on a daemon thread of its own, and returns when all have finished.
     *
     * <p>A rank that throws {@linkplain Communicator#abandon abandons} the communicator. This method then throws the
     * exception that began the failure: an unchecked one as it is, a checked one as the cause of an {@link
     * AdiosException}. Once five seconds pass in which no further rank ends, the rest are interrupted, and not waited
     * for.
     */
    public static void run(int ranks, RankTask body) {
        if (ranks < 1) {
            throw new UsageException("The number of ranks must be at least 1, not " + ranks);
        }
        List<Throwable> failures;
        try {
            failures = new ThreadNetwork(ranks).run(rank -> Communicator.Internal.run(rank, body));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AdiosException("Interrupted while waiting for " + ranks + " thread ranks", e);
        }
        if (!failures.isEmpty()) {
            Throwable origin = origin(failures);
            if (origin instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) origin;
        }
    }

    /** Ranks that were told of a failure can end before the rank that had it. */
    private static Throwable origin(List<Throwable> failures) {
        Throwable first = failures.get(0);
        if (first instanceof RankFailedException && failures.contains(first.getCause())) {
            return failures.get(failures.indexOf(first.getCause()));
        }
        return failures.stream()
                .filter(failure -> !(failure instanceof RankFailedException))
                .filter(failure -> !(failure.getCause() instanceof RankFailedException))
                .findFirst()
                .orElse(first);
    }
}

package org.jadios.mpi;

import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jadios.Communicator;
import org.jadios.RankFailedException;
import org.jadios.RankTask;
import org.jadios.transport.Failure;
import org.jspecify.annotations.Nullable;

/** One body on one MPI rank, from the first message to an end that all ranks share: together, or by abort. */
final class Job {
    /** How long the other ranks get to end after this one has failed. */
    private static final int PATIENCE_SECONDS = 5;

    /** The launcher stops passing on output when it hears of an abort. */
    static final long LAST_WORDS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Link link;
    private final MpiTransport transport;

    Job(Abi abi, long communicator) {
        link = new Link(abi, communicator);
        transport = new MpiTransport(link);
    }

    void run(RankTask body) {
        // Finalising here would wait for ranks that wait for this one, and MPICH reports a plain exit as success.
        Thread hook = new Thread(() -> abort("is exiting inside Mpi.run", null), "jadios-mpi-exit");
        Runtime.getRuntime().addShutdownHook(hook);
        transport.start();
        try {
            try {
                Communicator.Internal.run(transport.endpoint(), body);
            } catch (RuntimeException | Error e) {
                finish(e);
                throw e;
            }
            OptionalInt failed = finish(null);
            if (failed.isPresent()) {
                // The announcement is missed only by a rank that closed the communicator of all ranks.
                Failure told = transport.endpoint().failure();
                throw told == null
                        ? new RankFailedException(failed.getAsInt(), "Rank " + failed.getAsInt() + " failed", null)
                        : new RankFailedException(told.rank(), told.text(), null);
            }
        } finally {
            Runtime.getRuntime().removeShutdownHook(hook);
        }
    }

    /** Waits for all ranks, and returns the lowest that failed. */
    private OptionalInt finish(@Nullable Throwable failure) {
        try {
            long limit = failure == null ? Long.MAX_VALUE : TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
            if (transport.awaitAllRanks(limit)) {
                transport.stop();
                long lowest = link.min(failure == null ? link.size : link.rank);
                link.free();
                return lowest == link.size ? OptionalInt.empty() : OptionalInt.of((int) lowest);
            }
            throw abort("failed, and the other ranks did not end within " + PATIENCE_SECONDS + " seconds", failure);
        } catch (RuntimeException | Error e) {
            if (failure != null) {
                e.addSuppressed(failure);
            }
            throw abort("could not end together with the other ranks", e);
        }
    }

    /** Prints rather than logs, because logging may have shut down by now. Never returns. */
    private Error abort(String reason, @Nullable Throwable cause) {
        System.out.flush();
        System.err.println("jadios: aborting the MPI job: rank " + link.rank + " " + reason);
        if (cause != null) {
            cause.printStackTrace(System.err);
        }
        System.err.flush();
        // MPI_Abort can itself hang, on a lock that another thread holds or on a launcher that has gone.
        Thread aborter = new Thread(() -> {
            LockSupport.parkNanos(LAST_WORDS);
            link.abort();
        });
        aborter.start();
        long start = System.nanoTime();
        while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS)) {
            LockSupport.parkNanos(LAST_WORDS);
        }
        Runtime.getRuntime().halt(1);
        return new AssertionError("The JVM did not halt");
    }
}

package org.jadios.mpi;

import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jadios.Communicator;
import org.jadios.RankFailedException;
import org.jadios.RankTask;
import org.jadios.transport.RankFailure;
import org.jspecify.annotations.Nullable;

/**
 * Runs the program's body on one MPI rank, and then ends the run together with the other ranks. If they cannot end
 * together, it aborts the whole job.
 */
final class MpiRankRunner {
    /** How long the other ranks get to end after this one has failed. */
    private static final int WAIT_AFTER_FAILURE_SECONDS = 5;

    /** How long to wait before an abort, because the launcher stops forwarding output when it learns of one. */
    static final long OUTPUT_FLUSH_DELAY = TimeUnit.MILLISECONDS.toNanos(200);

    private final NativeCommunicator mpi;
    private final MpiTransport transport;

    MpiRankRunner(MpiAbi abi, long communicator) {
        mpi = new NativeCommunicator(abi, communicator);
        transport = new MpiTransport(mpi);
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
                RankFailure told = transport.endpoint().failure();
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
            long limit = failure == null ? Long.MAX_VALUE : TimeUnit.SECONDS.toNanos(WAIT_AFTER_FAILURE_SECONDS);
            if (transport.awaitAllRanks(limit)) {
                long lowest = transport.stop(failure == null ? mpi.size : mpi.rank);
                return lowest == mpi.size ? OptionalInt.empty() : OptionalInt.of((int) lowest);
            }
            throw abort(
                    "failed, and the other ranks did not end within " + WAIT_AFTER_FAILURE_SECONDS + " seconds",
                    failure);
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
        System.err.println("jadios: aborting the MPI job: rank " + mpi.rank + " " + reason);
        if (cause != null) {
            cause.printStackTrace(System.err);
        }
        System.err.flush();
        // MPI_Abort can itself hang, on a lock that another thread holds or on a launcher that has gone.
        Thread aborter = new Thread(() -> {
            LockSupport.parkNanos(OUTPUT_FLUSH_DELAY);
            transport.abort();
        });
        aborter.start();
        long start = System.nanoTime();
        while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(WAIT_AFTER_FAILURE_SECONDS)) {
            LockSupport.parkNanos(OUTPUT_FLUSH_DELAY);
        }
        Runtime.getRuntime().halt(1);
        return new AssertionError("The JVM did not halt");
    }
}

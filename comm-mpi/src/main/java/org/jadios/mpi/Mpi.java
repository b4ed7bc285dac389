package org.jadios.mpi;

import java.util.Optional;
import org.jadios.Communicator;
import org.jadios.RankTask;
import org.jadios.transport.ThreadNetwork;

/**
 * Runs this process as one rank of an MPI job, through the system's own library: MPICH and its relatives, Open MPI, or
 * one with the standard ABI, on 64-bit Linux.
 *
 * <pre>{@code
 * Mpi.run(comm -> System.out.println(comm.rank() + " of " + comm.size()));
 * }</pre>
 *
 * <p>The library is the one that belongs to the launcher. The system property {@code jadios.mpi.library}, or else the
 * environment variable {@code JADIOS_MPI_LIBRARY}, names another.
 */
public final class Mpi {
    private Mpi() {}

    /**
     * Returns whether an MPI launcher such as {@code mpiexec} started this process, or a scheduler such as {@code srun}
     * started it as one of several. It reads only the environment, and loads no native code.
     */
    public static boolean launched() {
        return MpiLauncher.of(System.getenv()).isPresent();
    }

    /**
     * Initialises MPI, runs the body on this thread with all ranks of the job, waits for the other ranks and finalises
     * MPI. That can be done once in a process. If the program has initialised MPI itself, finalising is left to it too.
     * Without a launcher the body runs as the only rank, and no MPI is needed.
     *
     * <p>When this method initialises MPI, it asks for {@code MPI_THREAD_MULTIPLE} and accepts {@code
     * MPI_THREAD_SERIALIZED}. With the latter, the body must make no MPI calls of its own.
     *
     * <p>If the body throws on any rank, this method throws on all: there the same exception, wrapped in an {@link
     * org.jadios.AdiosException} if it is checked, and elsewhere a {@link org.jadios.RankFailedException}. If the other
     * ranks do not end within five seconds, or if a process exits inside the body, the cause is printed and the job is
     * aborted.
     *
     * @throws org.jadios.UnsupportedException if no MPI library works with the launcher. The body is never run as
     *     several copies of rank 0.
     */
    public static void run(RankTask body) {
        Optional<MpiLauncher> launcher = MpiLauncher.of(System.getenv());
        if (launcher.isPresent()) {
            MpiLifecycle.runJob(launcher.get(), body);
            return;
        }
        ThreadNetwork alone = new ThreadNetwork(1, rank -> 0);
        try {
            Communicator.Internal.run(alone.endpoint(0), body);
        } finally {
            alone.endpoint(0).close();
        }
    }

    /**
     * Like {@link #run}, on a communicator of a program that has itself initialised MPI, with
     * {@code MPI_THREAD_MULTIPLE}. Every rank of that communicator calls this, as often as it likes. Messages go through
     * a duplicate, and MPI is left running.
     *
     * @param communicator the value of the C {@code MPI_Comm}: an int in MPICH, an address in Open MPI
     */
    public static void runOn(long communicator, RankTask body) {
        MpiLifecycle.runOn(communicator, body);
    }
}

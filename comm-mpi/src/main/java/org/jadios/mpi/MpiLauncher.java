package org.jadios.mpi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jadios.UnsupportedException;

/**
 * The launcher ({@code mpiexec}, {@code srun} or the like) that started this process, as its environment variables
 * describe it.
 *
 * @param size the number of processes, or {@link #UNKNOWN}
 * @param leastSize a lower bound for the number of processes, such as the number on this node
 * @param libraries the file names of the MPI libraries that can belong to it, likeliest first
 */
record MpiLauncher(String name, int rank, int size, int leastSize, List<String> libraries) {
    static final int UNKNOWN = -1;
    static final String OPEN_MPI = "Open MPI's mpiexec";

    private static final String SLURM = "Slurm's srun";

    /**
     * Returns the launcher, unless this is a serial run. A launcher inherits the variables of the scheduler under which
     * it runs, so the innermost kinds are tried first.
     */
    static Optional<MpiLauncher> of(Map<String, String> environment) {
        return ofMpiInstallation(environment)
                .or(() -> ofScheduler(environment).filter(found -> found.size() != 1 || found.rank() > 0));
    }

    /** These launchers come with an MPI library, and start only MPI jobs. */
    private static Optional<MpiLauncher> ofMpiInstallation(Map<String, String> environment) {
        int size = number(environment, "OMPI_COMM_WORLD_SIZE");
        if (size != UNKNOWN) {
            return found(OPEN_MPI, number(environment, "OMPI_COMM_WORLD_RANK"), size, 1, MpiLibraryFinder.OPEN_MPI);
        }
        int onThisNode = number(environment, "MPI_LOCALNRANKS");
        if (onThisNode != UNKNOWN) {
            int rank = number(environment, "PMI_RANK", "PMIX_RANK", "PMI_ID");
            return found("MPICH's mpiexec", rank, number(environment, "PMI_SIZE"), onThisNode, MpiLibraryFinder.MPICH);
        }
        int rank = number(environment, "MV2_COMM_WORLD_RANK", "MVP_COMM_WORLD_RANK");
        if (rank != UNKNOWN) {
            size = number(environment, "MV2_COMM_WORLD_SIZE", "MVP_COMM_WORLD_SIZE", "MPIRUN_NPROCS");
            return found("MVAPICH's mpirun_rsh", rank, size, 1, MpiLibraryFinder.MPICH);
        }
        return Optional.empty();
    }

    /** These launchers start any program, and their variables do not identify the library. */
    private static Optional<MpiLauncher> ofScheduler(Map<String, String> environment) {
        List<String> libraries =
                environment.containsKey("PMIX_RANK") ? MpiLibraryFinder.OPEN_MPI_FIRST : MpiLibraryFinder.MPICH_FIRST;
        int rank = number(environment, "FLUX_TASK_RANK");
        if (rank != UNKNOWN) {
            return found("Flux", rank, number(environment, "FLUX_JOB_SIZE"), 1, libraries);
        }
        // A batch script has SLURM_PROCID and SLURM_NTASKS too, so only a job step's own count shows a launch.
        int stepSize = number(environment, "SLURM_STEP_NUM_TASKS");
        int size = number(environment, "PMI_SIZE");
        // On a Cray, srun sets the variables of PALS or ALPS too. But a step of one task may be a shell, in which
        // another
        // launcher was started.
        if (stepSize <= 1) {
            rank = number(environment, "PALS_RANKID");
            if (rank != UNKNOWN) {
                int onThisNode = number(environment, "PALS_LOCAL_SIZE");
                return found("The mpiexec of PALS", rank, size, onThisNode, MpiLibraryFinder.MPICH_FIRST);
            }
            rank = number(environment, "ALPS_APP_PE");
            if (rank != UNKNOWN) {
                return found("The aprun of ALPS", rank, size, 1, MpiLibraryFinder.MPICH_FIRST);
            }
            rank = number(environment, "PMI_ID");
            if (rank != UNKNOWN) {
                return found("An MPI launcher", rank, number(environment, "MPIRUN_NPROCS", "PMI_SIZE"), 1, libraries);
            }
        }
        rank = number(environment, "PMI_RANK", "PMIX_RANK");
        if (stepSize != UNKNOWN) {
            rank = rank != UNKNOWN ? rank : number(environment, "SLURM_PROCID");
            return found(SLURM, rank, size != UNKNOWN ? size : stepSize, 1, libraries);
        }
        return rank == UNKNOWN && size == UNKNOWN
                ? Optional.empty()
                : found("An MPI launcher", rank, size, 1, libraries);
    }

    private static Optional<MpiLauncher> found(String name, int rank, int size, int leastSize, List<String> libraries) {
        return Optional.of(new MpiLauncher(name, rank, size, leastSize, libraries));
    }

    /** Returns the value of the first of the variables that holds a number, or {@link #UNKNOWN}. */
    private static int number(Map<String, String> environment, String... names) {
        for (String name : names) {
            String value = environment.get(name);
            if (value != null && value.matches("[0-9]{1,9}")) {
                return Integer.parseInt(value);
            }
        }
        return UNKNOWN;
    }

    /**
     * Returns whether MPI reports the same rank and size as the launcher. The wrong library reports rank 0 of 1. Where the
     * launcher gives no size, its rank 0 may be unable to tell that from a job of one rank, but every other rank can.
     */
    boolean agreesWith(int mpiRank, int mpiSize) {
        if (rank == UNKNOWN) {
            return size == UNKNOWN ? mpiSize > 1 : size == mpiSize;
        }
        return rank == mpiRank && (size == UNKNOWN ? mpiSize >= leastSize : size == mpiSize);
    }

    /** Returns the exception for an MPI that cannot be started, with advice on how to fix that. */
    UnsupportedException startupError(String reason) {
        return new UnsupportedException(name + " started this process" + (rank == UNKNOWN ? "" : " as rank " + rank)
                + (size == UNKNOWN ? "" : " of " + size) + ", but " + reason + ". Set " + MpiLifecycle.LIBRARY_VARIABLE
                + " to the full path of the MPI library that belongs to this launcher, such as " + libraries.get(0)
                + (name.equals(SLURM) ? ", and give srun the --mpi option which that library needs" : ""));
    }
}

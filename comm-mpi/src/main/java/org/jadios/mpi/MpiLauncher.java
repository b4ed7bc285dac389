package org.jadios.mpi;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jadios.UnsupportedException;

/**
 * Recognises, from environment variables, the launcher ({@code mpiexec}, {@code srun} or the like) that started this
 * process, and knows which MPI libraries can belong to it.
 *
 * @param size the number of processes, or {@link #UNKNOWN}
 * @param libraries the libraries that can belong to it, likeliest first. The names carry versions, because a plain
 *     {@code libmpi.so} is whichever MPI the system prefers.
 */
record MpiLauncher(String name, int rank, int size, List<String> libraries) {
    static final int UNKNOWN = -1;
    static final String OPEN_MPI = "Open MPI's mpiexec";

    private static final List<String> OPEN_MPI_LIBRARIES = List.of("libmpi.so.40");
    private static final List<String> MPICH_LIBRARIES = List.of("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12");
    private static final List<String> STANDARD_LIBRARIES = List.of("libmpi_abi.so.1");
    private static final Pattern PROGRAMS = Pattern.compile("hydra_pmi_proxy|orterun|orted|prted?|(mpiexec|mpirun).*");

    static Optional<MpiLauncher> of(Map<String, String> environment) {
        int size = number(environment, "OMPI_COMM_WORLD_SIZE");
        if (size != UNKNOWN) {
            int rank = number(environment, "OMPI_COMM_WORLD_RANK");
            return Optional.of(new MpiLauncher(OPEN_MPI, rank, size, OPEN_MPI_LIBRARIES));
        }
        int rank = number(environment, "PMI_RANK", "PMIX_RANK", "PMI_ID", "PALS_RANKID", "SLURM_PROCID");
        if (environment.containsKey("MPI_LOCALNRANKS")) {
            return Optional.of(
                    new MpiLauncher("MPICH's mpiexec", rank, number(environment, "PMI_SIZE"), MPICH_LIBRARIES));
        }
        // A batch script has SLURM_PROCID and SLURM_NTASKS too, so only a job step's own count shows a launch.
        boolean slurm = environment.containsKey("SLURM_STEP_NUM_TASKS");
        size = number(environment, "PMI_SIZE", "SLURM_STEP_NUM_TASKS");
        boolean ranked = number(environment, "PMI_RANK", "PMIX_RANK", "PALS_RANKID") != UNKNOWN;
        if (size == 1 || (size == UNKNOWN && !ranked)) {
            return Optional.empty();
        }
        // These launchers' variables identify the start-up protocol, but not the library.
        List<List<String>> families = environment.containsKey("PMIX_RANK")
                ? List.of(OPEN_MPI_LIBRARIES, MPICH_LIBRARIES, STANDARD_LIBRARIES)
                : List.of(MPICH_LIBRARIES, OPEN_MPI_LIBRARIES, STANDARD_LIBRARIES);
        return Optional.of(new MpiLauncher(
                slurm ? "Slurm's srun" : "An MPI launcher",
                rank,
                size,
                families.stream().flatMap(List::stream).toList()));
    }

    private static int number(Map<String, String> environment, String... names) {
        for (String name : names) {
            String value = environment.get(name);
            if (value != null && value.matches("[0-9]{1,9}")) {
                return Integer.parseInt(value);
            }
        }
        return UNKNOWN;
    }

    /** Returns the libraries to try: those of the launcher's own installation, which may be off the loader's path, first. */
    List<String> candidates() {
        List<Path> folders = new ArrayList<>();
        Optional.ofNullable(System.getenv("OMPI_LIBDIR_LOC")).map(Path::of).ifPresent(folders::add);
        Stream.iterate(ProcessHandle.current().parent(), Optional::isPresent, up -> up.flatMap(ProcessHandle::parent))
                .flatMap(ancestor -> ancestor.flatMap(process -> process.info().command()).stream())
                .map(Path::of)
                .filter(program ->
                        PROGRAMS.matcher(String.valueOf(program.getFileName())).matches())
                .findFirst()
                .ifPresent(program -> Stream.of("../lib", "../lib64", "../lib/release")
                        .forEach(folder ->
                                folders.add(program.resolveSibling(folder).normalize())));
        Stream<String> installed = folders.stream()
                .flatMap(folder -> libraries.stream().map(folder::resolve))
                .filter(Files::exists)
                .map(Path::toString);
        return Stream.concat(installed, libraries.stream()).toList();
    }

    /** Returns whether MPI reports the same rank and size as the launcher. The wrong library reports rank 0 of 1. */
    boolean agreesWith(int mpiRank, int mpiSize) {
        return (size == UNKNOWN ? mpiSize > 1 : size == mpiSize) && (rank == UNKNOWN || rank == mpiRank);
    }

    /** Returns the exception for an MPI that cannot be started, with advice on how to fix that. */
    UnsupportedException startupError(String reason) {
        return new UnsupportedException(name + " started this process" + (rank == UNKNOWN ? "" : " as rank " + rank)
                + (size == UNKNOWN ? "" : " of " + size) + ", but " + reason + ". Set " + MpiLifecycle.LIBRARY_VARIABLE
                + " to the full path of the MPI library that belongs to this launcher, such as " + libraries.get(0)
                + (name.contains("srun") ? ", and give srun the --mpi option which that library needs" : ""));
    }
}

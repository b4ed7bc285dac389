package org.jadios.mpi;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Knows the file names of MPI libraries, and lists those that may be loaded for a launcher. The names carry versions,
 * because a plain {@code libmpi.so} is whichever MPI the system prefers.
 */
final class MpiLibraryFinder {
    static final List<String> OPEN_MPI = List.of("libmpi.so.40");
    static final List<String> MPICH = List.of("libmpi.so.12", "libmpich.so.12");

    /** Cray builds its MPICH once per compiler, and puts that into the name. Some names have its version too. */
    private static final List<String> CRAY = Stream.of(
                    "cray", "gnu", "gnu_123", "gnu_91", "intel", "nvidia", "aocc", "amd")
            .map(compiler -> "libmpi_" + compiler + ".so.12")
            .toList();

    private static final String CRAY_SUFFIX = "_(cray|gnu|intel|nvidia|pgi|aocc|amd)[a-z]*(_[0-9]+)?";
    private static final List<String> STANDARD = List.of("libmpi_abi.so.1");

    /** The libraries of a launcher that can start any MPI. */
    static final List<String> MPICH_FIRST = concat(List.of(MPICH, CRAY, OPEN_MPI, STANDARD));

    /** Like {@link #MPICH_FIRST}, for a launcher that speaks PMIx, as Open MPI prefers. */
    static final List<String> OPEN_MPI_FIRST = concat(List.of(OPEN_MPI, MPICH, CRAY, STANDARD));

    private MpiLibraryFinder() {}

    private static List<String> concat(List<List<String>> families) {
        return families.stream().flatMap(List::stream).toList();
    }

    /**
     * Returns the libraries to try, in order: those of the launcher's own installation, that of the Cray MPICH module that
     * the user has loaded, and then the bare names, for the loader to look for.
     */
    static List<String> candidates(List<String> names, Map<String, String> environment) {
        List<String> candidates = new ArrayList<>();
        for (Path folder : launcherFolders(environment)) {
            names.stream().map(folder::resolve).filter(Files::exists).forEach(file -> candidates.add(file.toString()));
        }
        String crayModule = environment.get("CRAY_MPICH_DIR");
        if (crayModule != null && names.containsAll(CRAY)) {
            File[] files = new File(crayModule, "lib")
                    .listFiles((folder, name) -> name.matches("libmpi(ch)?" + CRAY_SUFFIX + "\\.so\\.[0-9]+"));
            if (files != null) {
                Stream.of(files).map(File::toString).sorted().forEach(candidates::add);
            }
        }
        candidates.addAll(names);
        return candidates;
    }

    /** Returns the library folders of the installation whose launcher is an ancestor of this process. */
    private static List<Path> launcherFolders(Map<String, String> environment) {
        Pattern programs = Pattern.compile("hydra_pmi_proxy|mpispawn|orterun|orted|prted?|(mpiexec|mpirun).*");
        List<Path> folders = new ArrayList<>();
        Optional.ofNullable(environment.get("OMPI_LIBDIR_LOC")).map(Path::of).ifPresent(folders::add);
        Stream.iterate(ProcessHandle.current().parent(), Optional::isPresent, up -> up.flatMap(ProcessHandle::parent))
                .flatMap(ancestor -> ancestor.flatMap(process -> process.info().command()).stream())
                .map(Path::of)
                .filter(program ->
                        programs.matcher(String.valueOf(program.getFileName())).matches())
                .findFirst()
                .ifPresent(program -> Stream.of("../lib", "../lib64", "../lib/release")
                        .forEach(folder ->
                                folders.add(program.resolveSibling(folder).normalize())));
        return folders;
    }

    /** Returns the MPI library in the text of {@code /proc/self/maps}, but none of its add-ons, such as for Fortran. */
    static Optional<String> inMemoryMap(String maps) {
        return Pattern.compile("/.*/libmpi(ch)?(_abi|" + CRAY_SUFFIX + ")?\\.so[.0-9]*$", Pattern.MULTILINE)
                .matcher(maps)
                .results()
                .map(MatchResult::group)
                .findFirst();
    }
}

package org.jadios.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MPI libraries are told from their add-ons by name, on disk and in the process's memory. */
class MpiLibraryFinderTest {
    private static final List<String> ADD_ONS = List.of(
            "libmpi_gtl_cuda.so.0",
            "libmpifort_gnu_123.so.12",
            "libmpi_cxx.so.40",
            "libmpi_mpifh.so.40",
            "libmpichfort.so.12",
            "libmpi_java.so.40");

    private static String mapping(String file) {
        return "7f3a1c000000-7f3a1c021000 r-xp 00000000 08:01 4711      /opt/mpi/lib/" + file + "\n";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "libmpi.so.40.30.4",
                "libmpich.so.12.2.2",
                "libmpi_abi.so.1.0.0",
                "libmpi_cray.so.12.0.0",
                "libmpi_gnu_123.so.12.0.0",
                "libmpi_nvidia.so.12",
                "libmpi_intel.so.12.0.0",
                "libmpi_aocc.so.12",
                "libmpi_amd.so.12",
                "libmpich_gnu_82.so.3.0.1"
            })
    void findsTheLoadedLibraryAmongItsAddOns(String library) {
        String addOns = String.join(
                "", ADD_ONS.stream().map(MpiLibraryFinderTest::mapping).toList());
        assertThat(MpiLibraryFinder.inMemoryMap(addOns)).isEmpty();
        assertThat(MpiLibraryFinder.inMemoryMap(addOns + mapping(library))).contains("/opt/mpi/lib/" + library);
    }

    @Test
    void theLoadedCrayModuleComesFirstUnlessTheLauncherHasALibraryOfItsOwn(@TempDir Path module) throws IOException {
        Path folder = Files.createDirectory(module.resolve("lib"));
        for (String addOn : ADD_ONS) {
            Files.createFile(folder.resolve(addOn));
        }
        String library =
                Files.createFile(folder.resolve("libmpi_gnu_140.so.12")).toString();
        Map<String, String> environment = Map.of("CRAY_MPICH_DIR", module.toString());
        assertThat(MpiLibraryFinder.candidates(MpiLibraryFinder.MPICH_FIRST, environment))
                .startsWith(library, "libmpi.so.12")
                .contains("libmpi_gnu_123.so.12", "libmpi_nvidia.so.12");
        assertThat(MpiLibraryFinder.candidates(MpiLibraryFinder.OPEN_MPI, environment))
                .containsExactly("libmpi.so.40");
    }
}

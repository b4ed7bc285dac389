package org.jadios.mpi;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Launchers are recognised from the environment variables that they set. */
class MpiLauncherTest {
    private static Optional<MpiLauncher> launcher(String variables) {
        return MpiLauncher.of(Arrays.stream(variables.split(" ", -1))
                .map(variable -> variable.split("=", 2))
                .collect(toMap(pair -> pair[0], pair -> pair[1])));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_RANK=3 PMIX_RANK=3 | Open MPI | 3 | 4  | libmpi.so.40
            MPI_LOCALNRANKS=2 PMI_RANK=1 PMI_SIZE=6                   | MPICH    | 1 | 6  | libmpi.so.12
            MPI_LOCALNRANKS=2 PMI_ID=1                                | MPICH    | 1 | -1 | libmpi.so.12
            SLURM_PROCID=2 SLURM_STEP_NUM_TASKS=8 PMI_RANK=2          | srun     | 2 | 8  | libmpi.so.12
            SLURM_PROCID=2 SLURM_STEP_NUM_TASKS=8 PMIX_RANK=2         | srun     | 2 | 8  | libmpi.so.40
            """)
    void givesTheRankTheSizeAndTheLikeliestLibrary(String variables, String name, int rank, int size, String library) {
        MpiLauncher launcher = launcher(variables).orElseThrow();
        assertThat(launcher.name()).contains(name);
        assertThat(launcher.rank()).isEqualTo(rank);
        assertThat(launcher.size()).isEqualTo(size);
        assertThat(launcher.libraries()).first().isEqualTo(library);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HOME=/home/me",
                "SLURM_PROCID=0 SLURM_NTASKS=8",
                "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1",
                "PMI_RANK=x PMI_SIZE="
            })
    void aSerialRunIsNoLaunch(String variables) {
        assertThat(launcher(variables)).isEmpty();
    }

    @Test
    void mpiMustReportTheLaunchersRankAndSize() {
        MpiLauncher launcher =
                launcher("MPI_LOCALNRANKS=2 PMI_RANK=1 PMI_SIZE=6").orElseThrow();
        assertThat(launcher.agreesWith(1, 6)).isTrue();
        assertThat(launcher.agreesWith(0, 1)).isFalse();
        assertThat(launcher.agreesWith(2, 6)).isFalse();
        assertThat(launcher.agreesWith(1, 4)).isFalse();
    }
}

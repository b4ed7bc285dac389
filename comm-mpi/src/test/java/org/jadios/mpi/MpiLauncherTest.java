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
            SLURM_PROCID=2 SLURM_STEP_NUM_TASKS=8 PALS_RANKID=2       | srun     | 2 | 8  | libmpi.so.12
            MV2_COMM_WORLD_RANK=2 MV2_COMM_WORLD_SIZE=4 PMI_ID=2      | MVAPICH  | 2 | 4  | libmpi.so.12
            MV2_COMM_WORLD_RANK=2 SLURM_STEP_NUM_TASKS=1              | MVAPICH  | 2 | -1 | libmpi.so.12
            MVP_COMM_WORLD_RANK=0 MVP_COMM_WORLD_SIZE=4               | MVAPICH  | 0 | 4  | libmpi.so.12
            PMI_ID=3 MPIRUN_NPROCS=4                                  | MPI      | 3 | 4  | libmpi.so.12
            PMI_ID=0                                                  | MPI      | 0 | -1 | libmpi.so.12
            PMIX_RANK=1                                               | MPI      | 1 | -1 | libmpi.so.40
            ALPS_APP_PE=0                                             | ALPS     | 0 | -1 | libmpi.so.12
            FLUX_TASK_RANK=5                                          | Flux     | 5 | -1 | libmpi.so.12
            FLUX_TASK_RANK=5 FLUX_JOB_SIZE=6 SLURM_STEP_NUM_TASKS=2   | Flux     | 5 | 6  | libmpi.so.12
            PALS_RANKID=0 PMIX_RANK=0                                 | PALS     | 0 | -1 | libmpi.so.12
            PALS_RANKID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1       | PALS     | 0 | -1 | libmpi.so.12
            PALS_RANKID=3 PMI_SIZE=1                                  | PALS     | 3 | 1  | libmpi.so.12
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
                "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0",
                "FLUX_TASK_RANK=0 FLUX_JOB_SIZE=1",
                "PMI_RANK=x PMI_SIZE="
            })
    void aSerialRunIsNoLaunch(String variables) {
        assertThat(launcher(variables)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "MPI_LOCALNRANKS=1 PMI_ID=0, true",
        "PALS_RANKID=0 PALS_LOCAL_SIZE=1, true",
        "ALPS_APP_PE=0, true",
        "MPI_LOCALNRANKS=2 PMI_ID=0, false",
        "PALS_RANKID=0 PALS_LOCAL_SIZE=4, false",
        "ALPS_APP_PE=1, false"
    })
    void withoutASizeAJobOfOneRankIsAcceptedUnlessAnotherRankIsKnownToExist(String variables, boolean accepted) {
        assertThat(launcher(variables).orElseThrow().agreesWith(0, 1)).isEqualTo(accepted);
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

package org.jadios.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jadios.tests.comm.CommunicatorSuite;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Command.Result;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Launches real MPI jobs, and checks the communicator, the start-up and the ways in which a job ends. */
@Tag("slow")
class MpiTest {
    static final List<String> MPIS = Tools.MPIS;

    private static List<String> program(String... jvmOptions) {
        return Tools.java(MpiPrograms.class, jvmOptions);
    }

    private static Result launch(String mpi, int ranks, Object... arguments) {
        return Command.run(Tools.mpiexec(mpi, ranks), program(), List.of(arguments));
    }

    /** MPICH 5, from outside the loader's path. */
    private static List<String> condaMpiexec(int ranks) {
        String mpiexec = Tools.adios2(Tools.ADIOS2, "mpiexec").toString();
        return List.of("env", "UCX_TLS=self,sm", "HYDRA_IFACE=lo", mpiexec, "-n", Integer.toString(ranks), "env");
    }

    private static void assertPassedSuite(Result result, int ranks) {
        List<String> expected = new ArrayList<>(CommunicatorSuite.cases(ranks).keySet());
        expected.addAll(List.of("signals", "errors"));
        assertThat(result.checkedOut().lines()).containsExactlyElementsOf(expected);
        assertThat(result.err()).isEmpty();
    }

    @ParameterizedTest
    @FieldSource("MPIS")
    void passesTheCommunicatorSuite(String mpi) {
        assertPassedSuite(launch(mpi, 4, "suite"), 4);
    }

    @Test
    void passesTheCommunicatorSuiteOnTheStandardAbi() {
        Path library = Tools.adios2(Tools.ADIOS2, "mpiexec").resolveSibling("../lib/libmpi_abi.so.1");
        assertPassedSuite(Command.run(condaMpiexec(2), program("-Djadios.mpi.library=" + library), "suite"), 2);
    }

    @Test
    void findsTheLibraryBesideItsLauncherAndNeverRunsOutOfCommunicators() {
        Result result = Command.run(condaMpiexec(2), program("-Djna.debug_load=true"), "rounds");
        assertThat(result.checkedOut()).isEqualTo("rounds\n");
        assertThat(result.err()).contains("adios2-" + Tools.ADIOS2 + "/lib/libmpi.so.12");
    }

    @Test
    void takesItsSignalHandlersBackFromALibraryThatWasToldToInstallItsOwn() {
        Result result =
                Command.run(Tools.mpiexec("mpich", 1), "UCX_ERROR_SIGNALS=SEGV,BUS,ILL,FPE", program(), "signals");
        assertThat(result.checkedOut()).isEqualTo("signals\n");
    }

    @Test
    void gathersAnArrayOfOverTwoGibibytesWithoutLargeCountCalls() {
        Result result =
                Command.run(Tools.mpiexec("openmpi", 2), program(Tools.OPTIMISING, "-Xmx3g", "-Xmn64m"), "large");
        assertThat(result.checkedOut()).isEqualTo(((1L << 31) + 8000) + " bytes\n");
    }

    @ParameterizedTest
    @FieldSource("MPIS")
    void takesOverACommunicatorOfTheProgram(String mpi) {
        Result result = Command.run(Tools.mpiexec(mpi, 3), "UCX_ERROR_SIGNALS=", program(), "handover", mpi);
        assertThat(result.checkedOut()).isEqualTo("handed over 3\n");
    }

    @ParameterizedTest
    @FieldSource("MPIS")
    void anExceptionReachesEveryRankAndEndsTheJobDespiteLiveThreads(String mpi) {
        Result result = launch(mpi, 3, "throw");
        String news = " heard: Rank 1 failed: java.lang.IllegalStateException: the solver diverged";
        assertThat(result.out()).contains("rank 0" + news, "rank 2" + news);
        assertThat(result.err()).contains("the solver diverged").doesNotContain("aborting");
        assertThat(result.exitCode()).isNotZero();
    }

    @ParameterizedTest
    @FieldSource("MPIS")
    void abortsWithTheCauseWhenPeersSitInTheirOwnMpiCalls(String mpi) {
        Result result = launch(mpi, 2, "stuck", mpi);
        assertThat(result.err()).contains("aborting the MPI job: rank 1 failed", "the solver diverged");
        assertThat(result.exitCode()).isNotZero();
    }

    @ParameterizedTest
    @CsvSource({"mpich, exit", "mpich, kill", "openmpi, exit", "openmpi, kill"})
    void aProcessThatLeavesFailsTheJob(String mpi, String how) {
        Result result = launch(mpi, 2, how);
        assertThat(result.exitCode()).isNotZero();
        assertThat(result.out()).doesNotContain("went on");
        assertThat(result.err().contains("rank 1 is exiting inside Mpi.run")).isEqualTo(how.equals("exit"));
    }

    @ParameterizedTest
    @CsvSource({"mpich, openmpi, sees it as rank 0 of 1", "openmpi, mpich, is an MPICH library"})
    void refusesTheOtherMpisLibrary(String launcher, String other, String reason) {
        String library = OwnMpi.libraryOf(other);
        Result result = Command.run(
                Tools.mpiexec(launcher, 2),
                List.of(
                        "UCX_TLS=self,sm",
                        "OMPI_MCA_pml=ob1",
                        "OMPI_MCA_btl=self",
                        "OMPI_MCA_ess_singleton_isolated=1"),
                "JADIOS_MPI_LIBRARY=" + library,
                program(),
                "hello");
        assertRefused(result, " of 2, but " + library + " " + reason);
    }

    @ParameterizedTest
    @FieldSource("MPIS")
    void oneRankWithoutALibraryEndsTheJob(String mpi) {
        List<String> second = List.of(":", "-n", "1", "env", "JADIOS_MPI_LIBRARY=/no/such/libmpi.so");
        assertRefused(
                Command.run(Tools.mpiexec(mpi, 1), program(), "hello", second, program(), "hello"), "rank 1 of 2");
    }

    @Test
    void refusesAJobStepWithoutAWorkingMpi() {
        Tools.onPath("mpiexec.mpich");
        List<String> step = List.of("env", "UCX_TLS=self,sm", "SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=8");
        assertRefused(Command.run(step, program(), "hello"), "srun started this process as rank 0 of 8", "--mpi");
        assertRefused(
                Command.run(step, "JADIOS_MPI_LIBRARY=/no/such/libmpi.so", program(), "hello"),
                "/no/such/libmpi.so: cannot open");
        assertRefused(Command.run(step, "JADIOS_MPI_LIBRARY=libm.so.6", program(), "hello"), "is no MPI library");
    }

    private static void assertRefused(Result result, String... reasons) {
        assertThat(result.err()).contains(reasons).contains("Set JADIOS_MPI_LIBRARY");
        assertThat(result.out()).doesNotContain("launched");
        assertThat(result.exitCode()).isNotZero();
    }

    @Test
    void aBatchScriptIsNoLaunchAndLoadsNoNativeCode() {
        Result result = Command.run("env", "SLURM_PROCID=0", "SLURM_NTASKS=8", program("-verbose:class"), "hello");
        assertThat(result.checkedOut()).contains("launched false, rank 0 of 1").doesNotContain("com.sun.jna");
    }
}

package org.jadios.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jadios.tests.comm.CommunicatorSuite;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Command.Result;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Launches real MPI jobs, and checks the communicator, the start-up and the ways in which a job ends. */
@Tag("slow")
class MpiTest {
    static final List<String> MPIS = Tools.MPIS;

    private static final int FUNNELED = 1;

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
        List<String> expected =
                new ArrayList<>(CommunicatorSuite.cases(ranks, 1).keySet());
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

    /** The variable makes MPICH treat the ranks of this machine as three nodes, between which it uses UCX. */
    @Test
    void passesTheCommunicatorSuiteAcrossNodesOnTheDefaultTransportOfMpich5() {
        assertPassedSuite(Command.run(condaMpiexec(6), "MPIR_CVAR_NUM_CLIQUES=3", program(), "suite", 3), 6);
    }

    /** Returns a library that is Debian's MPICH, but grants at most the given thread level. */
    private static Path mpichWithThreadLevel(int level, Path library) throws IOException {
        Files.createDirectories(library.getParent());
        Path source = Tools.root().resolve("comm-mpi/src/test/resources/thread-level.c");
        List<String> options = List.of("-shared", "-fPIC", "-DLEVEL=" + level, "-l:" + OwnMpi.libraryOf("mpich"));
        Command.run(Tools.onPath("gcc"), source, options, "-o", library).checkedOut();
        return library;
    }

    @Test
    void passesTheCommunicatorSuiteWithSerializedThreads(@TempDir Path folder) throws IOException {
        List<String> mpiexec = Tools.mpiexec("mpich", 3);
        String library = "JADIOS_MPI_LIBRARY="
                + mpichWithThreadLevel(OwnMpi.THREAD_SERIALIZED, folder.resolve("libserialized.so"));
        assertPassedSuite(Command.run(mpiexec, library, program(), "suite"), 3);
    }

    @Test
    void refusesAThreadLevelAtWhichItsCallsWouldBeUnsafe(@TempDir Path folder) throws IOException {
        List<String> mpiexec = Tools.mpiexec("mpich", 1);
        Path funneled = mpichWithThreadLevel(FUNNELED, folder.resolve("libfunneled.so"));
        Result result = Command.run(mpiexec, "JADIOS_MPI_LIBRARY=" + funneled, program(), "hello");
        assertThat(result.err()).contains(funneled + " does not allow", "at least MPI_THREAD_SERIALIZED");
        assertThat(result.exitCode()).isNotZero();

        result = Command.run(mpiexec, "UCX_ERROR_SIGNALS=", program(), "serialized", "mpich");
        assertThat(result.checkedOut()).isEqualTo("refused\n");
    }

    /**
     * Returns the words that start ranks of MPICH as another launcher would: with its variable for the rank, and no
     * size.
     */
    private static List<String> withoutASize(int ranks, String rankVariable) {
        List<String> words = new ArrayList<>(Tools.mpiexec("mpich", ranks));
        words.add(words.indexOf("-n"), "-pmi-port");
        words.addAll(List.of("-u", "MPI_LOCALNRANKS", "sh", "-c", "exec env " + rankVariable + "=$PMI_ID \"$@\"", "-"));
        return words;
    }

    @ParameterizedTest
    @CsvSource({"MV2_COMM_WORLD_RANK, 2", "PMI_ID, 2", "FLUX_TASK_RANK, 2", "ALPS_APP_PE, 2", "PALS_RANKID, 1"})
    void runsUnderTheVariablesOfOtherLaunchers(String rankVariable, int ranks) {
        assertThat(Command.run(withoutASize(ranks, rankVariable), program(), "hello")
                        .checkedOut()
                        .lines())
                .hasSize(ranks)
                .doesNotHaveDuplicates()
                .allMatch(line -> line.matches("launched true, rank . of " + ranks));
    }

    @Test
    void runsOneRankUnderAnMpiexecThatGivesNoSize() {
        List<String> mpiexec = new ArrayList<>(Tools.mpiexec("mpich", 1));
        mpiexec.add(mpiexec.indexOf("-n"), "-pmi-port");
        assertThat(Command.run(mpiexec, program(), "hello").checkedOut()).isEqualTo("launched true, rank 0 of 1\n");
    }

    @Test
    void loadsTheLibraryOfTheCrayModule(@TempDir Path module) throws IOException {
        List<String> mpiexec = withoutASize(1, "PALS_RANKID");
        Path library = mpichWithThreadLevel(OwnMpi.THREAD_SERIALIZED, module.resolve("lib/libmpi_nvidia.so.12"));
        Result result = Command.run(mpiexec, "CRAY_MPICH_DIR=" + module, program("-Djna.debug_load=true"), "hello");
        assertThat(result.checkedOut()).isEqualTo("launched true, rank 0 of 1\n");
        assertThat(result.err()).contains("Found library '" + library);
    }

    @ParameterizedTest
    @FieldSource("MPIS")
    void ranksThatHaveReturnedStillHearWhyAnotherFailed(String mpi) {
        assertThat(launch(mpi, 3, "late").checkedOut()).isEqualTo("heard\n".repeat(3));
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

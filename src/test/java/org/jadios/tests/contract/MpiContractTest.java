package org.jadios.tests.contract;

import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jadios.Communicator;
import org.jadios.mpi.Mpi;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The contract on processes, all in one launch for each MPI. The ranks take turns at the cases for one rank. */
@Tag("slow")
class MpiContractTest {
    private static final int RANKS = 4;
    private static final String PASSED = "passed";

    @TempDir
    Path root;

    @TestFactory
    Stream<DynamicTest> underMpich() {
        return launch("mpich", List.of(Setup.BP5, Setup.BP5_RELAYED_LZ4, Setup.HDF5, Setup.SST));
    }

    @TestFactory
    Stream<DynamicTest> underOpenMpi() {
        return launch(
                "openmpi",
                List.of(
                        Setup.BP5_ONE_SUBFILE_ZSTD,
                        Setup.BP5_RELAYED,
                        Setup.HDF5_RELAYED,
                        Setup.HDF5_DEFLATE,
                        Setup.SST_ASYNC_ZSTD));
    }

    private Stream<DynamicTest> launch(String mpi, List<Setup> setups) {
        String filter = "-D" + Contract.FILTER + "=" + System.getProperty(Contract.FILTER, "");
        Command.Result result = Command.run(
                Tools.mpiexec(mpi, RANKS), Tools.java(Ranks.class, "-Xmx512m", "-Dseeds=2", filter), root, setups);
        return Stream.concat(
                entries(setups).map(entry -> dynamicTest(entry.name(), () -> assertPassed(entry))),
                Stream.of(dynamicTest("the job ends cleanly", result::checkedOut)));
    }

    private void assertPassed(Contract.Entry entry) throws Exception {
        List<String> outcomes = new ArrayList<>();
        for (int rank = 0; rank < (entry.ranks() > 1 ? RANKS : 1); rank++) {
            Path file = outcome(root, entry, rank);
            outcomes.add(Files.exists(file) ? Files.readString(file) : "never finished");
        }
        assertThat(outcomes).as(entry.name()).containsOnly(PASSED);
    }

    /** One rank hardly meets MPI, so its cases run only where a native library shares the process with it. */
    private static Stream<Contract.Entry> entries(List<Setup> setups) {
        return Contract.entries(setups).stream().filter(entry -> entry.ranks() > 1 || entry.setup() == Setup.HDF5);
    }

    private static Path outcome(Path root, Contract.Entry entry, int rank) {
        return root.resolve(entry.name() + "." + rank);
    }

    /** The launched program. Each case has a communicator of its own, so that one failure does not hide the rest. */
    static final class Ranks {
        private Ranks() {}

        public static void main(String[] args) {
            Path root = Path.of(args[0]);
            List<Setup> setups = Stream.of(args).skip(1).map(Setup::valueOf).toList();
            Mpi.run(world -> {
                Map<Boolean, List<Contract.Entry>> byParallel =
                        entries(setups).collect(partitioningBy(entry -> entry.ranks() > 1));
                for (Contract.Entry entry : byParallel.get(true)) {
                    Files.writeString(outcome(root, entry, world.rank()), run(entry, world, root));
                }
                Communicator alone = world.split(world.rank(), 0);
                List<Contract.Entry> serial = byParallel.get(false);
                for (int i = world.rank(); i < serial.size(); i += world.size()) {
                    Files.writeString(outcome(root, serial.get(i), 0), run(serial.get(i), alone, root));
                }
            });
        }

        private static String run(Contract.Entry entry, Communicator world, Path root) {
            try (Communicator comm = world.duplicate()) {
                try {
                    entry.run(comm, root);
                    return PASSED;
                } catch (Exception | AssertionError e) {
                    comm.abandon(e);
                    StringWriter trace = new StringWriter();
                    e.printStackTrace(new PrintWriter(trace));
                    return trace.toString();
                }
            }
        }
    }
}

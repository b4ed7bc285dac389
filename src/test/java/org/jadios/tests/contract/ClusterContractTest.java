package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.Communicator;
import org.jadios.mpi.Mpi;
import org.jadios.tests.cluster.Cluster;
import org.jadios.tests.cluster.ClusterExtension;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The contract's cases for several ranks, on three hosts that share a file system. */
@Tag("slow")
@ExtendWith(ClusterExtension.class)
class ClusterContractTest {
    @ParameterizedTest
    @CsvSource({"GLUSTER, BP5 HDF5", "CACHED, BP5_RELAYED_LZ4 HDF5_RELAYED", "HELD, BP5_ONE_SUBFILE_ZSTD HDF5"})
    void theParallelCasesPass(Cluster.FileSystem fileSystem, String setups, Cluster cluster) {
        List<String> names = List.of(setups.split(" ", -1));
        String filter = "-D" + Contract.FILTER + "=" + System.getProperty(Contract.FILTER, "");
        List<String> java = Tools.java(Ranks.class, "-Xmx512m", "-Dseeds=1", filter);
        String passed = Command.run(
                        cluster.launch(Cluster.Launcher.MPICH, 4, java, cluster.newFolder(fileSystem), names))
                .checkedOut();
        assertThat(passed.lines())
                .containsExactlyElementsOf(
                        entries(names.stream()).map(Contract.Entry::name).toList());
    }

    private static Stream<Contract.Entry> entries(Stream<String> setups) {
        return Contract.entries(setups.map(Setup::valueOf).toList()).stream().filter(entry -> entry.ranks() > 1);
    }

    /** The launched program. Rank 0 prints the name of each case that has passed, and any rank the failures. */
    static final class Ranks {
        private Ranks() {}

        public static void main(String[] args) {
            Mpi.run(world ->
                    entries(Stream.of(args).skip(1)).forEachOrdered(entry -> run(entry, world, Path.of(args[0]))));
        }

        private static void run(Contract.Entry entry, Communicator world, Path root) {
            try (Communicator comm = world.duplicate()) {
                try {
                    if (comm.rank() == 0) {
                        // GlusterFS can fail hosts that create one folder at the same moment.
                        Files.createDirectory(root.resolve(entry.name()));
                    }
                    comm.barrier();
                    entry.run(comm, root);
                    if (comm.rank() == 0) {
                        System.out.println(entry.name());
                    }
                } catch (Exception | AssertionError e) {
                    comm.abandon(e);
                    System.out.println(entry.name() + " failed on " + comm + ": " + e);
                }
            }
        }
    }
}

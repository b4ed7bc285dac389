package org.jadios.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.jadios.tests.cluster.Cluster.FileSystem;
import org.jadios.tests.cluster.Cluster.Launcher;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** MPI jobs run across three hosts under each launcher, with the library's default transport. */
@Tag("slow")
@ExtendWith(ClusterExtension.class)
class MpiAcrossHostsTest {
    private static List<Object> example() {
        return List.of(
                "JAVA_HOME=" + System.getProperty("java.home"),
                "JAVA_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                Tools.root().resolve("bin/example"));
    }

    @ParameterizedTest
    @EnumSource(Launcher.class)
    void messagesAndFailuresReachEveryHost(Launcher launcher, Cluster cluster) {
        String places = Command.run(cluster.launch(launcher, 4, Tools.java(MessagesAcrossHosts.class)))
                .checkedOut();
        assertThat(places.lines())
                .containsExactly("h1 rank 0 of 2", "h2 rank 0 of 1", "h3 rank 0 of 1", "h1 rank 1 of 2");
    }

    @ParameterizedTest
    @EnumSource(Launcher.class)
    void aRestartOnFewerRanksEndsLikeAnUninterruptedRun(Launcher launcher, Cluster cluster) {
        Path dataset = cluster.newFolder(FileSystem.GLUSTER).resolve("ckpt.bp");
        assertThat(Command.run(cluster.launch(launcher, 6, example(), "checkpoint", "--out", dataset))
                        .checkedOut())
                .contains("Iteration 30: wrote 100000 particles to " + dataset + " from 6 rank(s)");
        assertThat(Command.run(cluster.launch(launcher, 4, example(), "restart", "--from", dataset))
                        .checkedOut())
                .contains("on 4 rank(s)", "Iteration 50: all 100000 particles are bit for bit");

        String countIds = """
                import adios2, sys
                ids = adios2.FileReader(sys.argv[1]).read('id', [0], [100000], step_selection=[2, 1])
                print(len(set(ids)), ids.min(), ids.max())
                """;
        assertThat(Command.run(cluster.on("h3", Tools.adios2(Tools.ADIOS2, "python"), "-c", countIds, dataset))
                        .checkedOut())
                .isEqualTo("100000 0 99999\n");
    }
}

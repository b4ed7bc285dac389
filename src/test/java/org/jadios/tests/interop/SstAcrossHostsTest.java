package org.jadios.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.jadios.tests.cluster.Cluster;
import org.jadios.tests.cluster.ClusterExtension;
import org.jadios.tests.interop.SstPeer.Turn;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** SST between the hosts of the test cluster, which has no way out. */
@Tag("slow")
@ExtendWith(ClusterExtension.class)
class SstAcrossHostsTest {
    private static final Duration LIMIT = Duration.ofSeconds(90);

    /** Our three ranks are on three hosts. Script and dump lie in the checkout, which the hosts see too. */
    @Test
    void streamsPassBothWaysBetweenJadiosOnAllHostsAndAdios2(Cluster cluster) throws IOException {
        Path shared = cluster.newFolder(Cluster.FileSystem.GLUSTER);
        Path visible = Files.createTempDirectory(Tools.root().resolve("src/test/target"), "sst");
        Turn sent = new Turn("send", shared.resolve("ours"), 3, 3, 7, "NetworkInterface=eth0");
        Turn received = new Turn("receive", shared.resolve("its"), 3, 2, 8, "");
        String[] writer = Stream.concat(Stream.of(SstInteropTest.WRITER), Stream.of("NetworkInterface=eth0"))
                .toArray(String[]::new);
        Adios2Script.driver(Tools.ADIOS2);
        try (Command jadios =
                Command.start(cluster.launch(Cluster.Launcher.MPICH, 3, Tools.java(SstPeer.class), sent, received))) {
            new Adios2Script()
                    .receive(sent.stream(), sent.plan(), visible)
                    .send(received.stream(), received.plan(), Map.of(), writer)
                    .run(Tools.ADIOS2, 2, visible, words -> cluster.on("h2", words));
            jadios.await(LIMIT).checkedOut();
        }
    }

    @Test
    void withoutAnInterfaceEachSideIsToldWhatToSet(Cluster cluster) {
        Path stream = cluster.newFolder(Cluster.FileSystem.GLUSTER).resolve("run");
        Turn sent = new Turn("send", stream, 1, 1, 1, "");
        Command.Result spread = Command.run(cluster.launch(Cluster.Launcher.MPICH, 2, Tools.java(SstPeer.class), sent));
        assertThat(spread.exitCode()).isNotZero();
        assertThat(spread.err()).contains("runs on several hosts", "set NetworkInterface", "eth0");

        try (Command writer = Command.start(cluster.on("h1", Tools.java(SstPeer.class), sent))) {
            Command.run(cluster.on("h2", "sh", "-c", "until [ -e \"$0\" ]; do sleep 0.1; done", stream + ".sst"))
                    .checkedOut();
            Turn remote = new Turn("receive", stream, 1, 1, 1, "OpenTimeoutSecs=0.2");
            assertThat(Command.run(cluster.on("h2", Tools.java(SstPeer.class), remote))
                            .err())
                    .contains("loopback of another host, h1", "set NetworkInterface");
            Command.run(cluster.on("h1", Tools.java(SstPeer.class), remote)).checkedOut();
            writer.await(LIMIT).checkedOut();
        }
    }
}

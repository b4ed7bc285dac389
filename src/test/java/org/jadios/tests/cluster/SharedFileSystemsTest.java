package org.jadios.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jadios.tests.cluster.Cluster.FileSystem;
import org.jadios.tests.cluster.Cluster.Launcher;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/** Both engines keep their promises when three hosts share a file system that shows writes late, or has weak locks. */
@Tag("slow")
@ExtendWith(ClusterExtension.class)
class SharedFileSystemsTest {
    private static final List<String> NAMES = List.of("run.bp", "run.h5");
    private static final List<FileSystem> USUAL = List.of(FileSystem.GLUSTER, FileSystem.CACHED, FileSystem.HELD);

    private Cluster cluster;

    private record Dataset(Path path, String options) {}

    @BeforeEach
    void take(Cluster shared) {
        cluster = shared;
    }

    /** Returns a dataset in a folder of its own for each file system, engine and set of options. */
    private List<Dataset> datasets(List<FileSystem> fileSystems, List<String> names, String... options) {
        List<Dataset> datasets = new ArrayList<>();
        for (FileSystem fileSystem : fileSystems) {
            Path folder = cluster.newFolder(fileSystem);
            for (String name : names) {
                for (String option : options) {
                    datasets.add(new Dataset(
                            folder.resolve("case-" + datasets.size()).resolve(name), option));
                }
            }
        }
        return datasets;
    }

    private static List<String> paths(List<Dataset> datasets) {
        return datasets.stream().map(dataset -> dataset.path.toString()).toList();
    }

    private void play(String scenario, int ranks, List<Dataset> datasets) {
        List<?> arguments = datasets.stream()
                .map(dataset -> List.of(dataset.path, dataset.options))
                .toList();
        String passed = Command.run(
                        cluster.launch(Launcher.MPICH, ranks, Tools.java(Scenarios.class), scenario, arguments))
                .checkedOut();
        assertThat(passed.lines()).containsExactlyElementsOf(paths(datasets));
    }

    @Test
    void everyHostReadsAnOverwriteOrAnAppendAtOnce() {
        // One file system at a time, so that the steps follow each other before any cache expires.
        for (FileSystem fileSystem : USUAL) {
            play(
                    "overwrite",
                    4,
                    datasets(List.of(fileSystem), NAMES, "", "NumSubFiles=1 StripeSize=1 Durability=None"));
        }
    }

    @Test
    void aStreamOnAnotherHostGetsEveryStepUnderEveryDurability() {
        play(
                "stream",
                4,
                datasets(
                        USUAL,
                        NAMES,
                        "Durability=Close Threads=1",
                        "Durability=Step",
                        "Durability=None NumSubFiles=1"));
    }

    @Test
    void aLiveWriterKeepsOthersOffAndIsNotCalledDead() {
        play("second", 4, datasets(USUAL, NAMES, ""));
    }

    @Test
    void aJobThatIsRequeuedOnAnotherHostAppends() {
        List<Dataset> datasets = datasets(USUAL, NAMES, "");
        Command.run(cluster.on("h1", Tools.java(PausingWriter.class), "crash", paths(datasets)))
                .checkedOut();
        play("requeue", 3, datasets);
    }

    @Test
    void hostsThatDoNotShareTheFolderAreToldAtTheOpen() {
        play("unshared", 2, datasets(List.of(FileSystem.LOCAL), NAMES, ""));
    }

    @Test
    @EnabledIfSystemProperty(named = "thorough", matches = "true")
    void mooseFsServesToo() {
        List<FileSystem> moose = List.of(FileSystem.MOOSE);
        play(
                "overwrite",
                4,
                datasets(moose, List.of("run.bp"), "", "NumSubFiles=1 AggregationType=TwoLevelShm NumAggregators=1"));
        play("stream", 4, datasets(moose, List.of("run.bp"), "Durability=Close", "Durability=Step", "Durability=None"));
        play("second", 4, datasets(moose, NAMES, ""));
    }

    @Test
    @Timeout(value = 6, unit = TimeUnit.MINUTES)
    @EnabledIfSystemProperty(named = "thorough", matches = "true")
    void aWriterThatLostItsLinkFailsAndSparesItsSuccessor() throws InterruptedException {
        List<String> paths = paths(datasets(List.of(FileSystem.GLUSTER), NAMES, ""));
        Path signal = cluster.newFolder(FileSystem.LOCAL).resolve("go-on");
        try (Command first = Command.start(cluster.on("h1", Tools.java(PausingWriter.class), signal, paths))) {
            while (!first.output().contains("paused")) {
                assertThat(first.process().isAlive()).isTrue();
                Thread.sleep(100);
            }
            setLink("down");
            try {
                Command.run(cluster.on("h3", Tools.java(Appender.class), 3, paths))
                        .checkedOut();
            } finally {
                setLink("up");
            }
            while (Command.run(cluster.on("h1", "ls", paths)).exitCode() != 0) {
                Thread.sleep(1000);
            }
            Command.run(cluster.on("h1", "touch", signal)).checkedOut();
            assertThat(first.await(Duration.ofSeconds(100)).checkedOut().lines().skip(1))
                    .hasSameSizeAs(paths)
                    .allMatch(line -> line.contains("taken over by another writer"));
        }
        assertThat(Command.run(cluster.on("h2", Tools.java(Appender.class), 0, paths))
                        .checkedOut()
                        .lines())
                .hasSameSizeAs(paths)
                .containsOnly("[1, 2, 2, 2]");
    }

    private void setLink(String state) {
        Command.run(cluster.on("server", "ip", "link", "set", "h1", state)).checkedOut();
    }
}

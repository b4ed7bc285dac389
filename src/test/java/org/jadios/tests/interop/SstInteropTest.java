package org.jadios.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.tests.interop.SstPeer.Turn;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.LoopbackOnly;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** SST streams between jadios and real ADIOS2, in both directions: every kind and type, every value compared. */
@Tag("slow")
class SstInteropTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    /** ADIOS2's SST leaves out min/max by default, and its older record of attributes loses arrays of strings. */
    static final String[] WRITER = {"DataTransport=WAN", "StatsLevel=1", "UseOneTimeAttributes=true"};

    @TempDir
    Path folder;

    private LoopbackOnly network;

    @BeforeEach
    void createNetwork() throws IOException {
        network = new LoopbackOnly();
    }

    @AfterEach
    void removeNetwork() {
        if (network != null) {
            network.close();
        }
    }

    private Command ours(List<Turn> turns) {
        return Command.start(network.run(Tools.java(SstPeer.class), turns));
    }

    private Turn turn(String action, int ours, int writers, long seed, String parameters) {
        return new Turn(action, folder.resolve(action + seed), ours, writers, seed, parameters);
    }

    /** One stream of each direction is compressed, and one that ADIOS2 writes is column-major. */
    @EachRelease
    void bothDirectionsWithOneToThreeRanksOnEachSide(String release) throws IOException {
        boolean blosc = release.equals(Tools.ADIOS2_BLOSC);
        List<Turn> turns = new ArrayList<>();
        List<Adios2Script> scripts = new ArrayList<>();
        for (int its = 1; its <= 3; its++) {
            Adios2Script script = new Adios2Script();
            for (int our = 1; our <= 3; our++) {
                Turn sent = turn(
                        "send",
                        our,
                        our,
                        10 * its + our,
                        our == 2 && blosc ? "compressor=zstd" : "QueueLimit=" + (our - 1));
                Turn received = turn("receive", our, its, 100 + 10 * its + our, "");
                script.receive(sent.stream(), sent.plan(), folder);
                if (our == 3) {
                    script.columnMajor();
                }
                script.send(
                        received.stream(),
                        received.plan(),
                        our == 1 ? Map.of() : Map.of("large", blosc ? "blosc" : "bzip2"),
                        WRITER);
                turns.addAll(List.of(sent, received));
            }
            scripts.add(script);
        }

        Adios2Script.driver(release);
        try (Command jadios = ours(turns)) {
            try {
                for (int its = 1; its <= 3; its++) {
                    scripts.get(its - 1).run(release, its, folder, network::run);
                }
            } catch (AssertionError e) {
                throw new AssertionError(e.getMessage() + "\njadios said: " + jadios.errors(), e);
            }
            assertThat(jadios.await(LIMIT).checkedOut() + jadios.errors()).isEmpty();
        }
    }

    /** Our side idles for longer than it allows its peer to be silent, so ADIOS2 must answer its probes. */
    @EachRelease
    void anIdlePeerIsNotTakenForDeadAndStepsPassOnDemand(String release) throws IOException {
        String idle = "PeerTimeoutSecs=2 pause=2500";
        Turn sent = turn("send", 2, 2, 1, idle + " StepDistributionMode=OnDemand");
        Turn received = turn("receive", 2, 1, 2, idle);
        String[] onDemand = Stream.concat(Stream.of(WRITER), Stream.of("StepDistributionMode=OnDemand"))
                .toArray(String[]::new);
        Adios2Script.driver(release);
        try (Command jadios = ours(List.of(sent, received))) {
            new Adios2Script()
                    .receive(sent.stream(), sent.plan(), folder)
                    .send(received.stream(), received.plan(), Map.of(), onDemand)
                    .run(release, 1, folder, network::run);
            assertThat(jadios.await(LIMIT).checkedOut() + jadios.errors()).isEmpty();
        }
    }

    @EachRelease
    void aLateReaderSaysWhatToSetOrReadsUntilTheWriterIsKilled(String release) {
        Path script = Tools.root().resolve("src/test/resources/interop/sst_writers.py");
        try (Command adios2 =
                Command.start(network.run("env", "UCX_TLS=self,sm", Tools.adios2(release, "python"), script, folder))) {
            String said = Command.run(network.run(
                            Tools.java(LateReader.class),
                            folder,
                            adios2.process().pid()))
                    .checkedOut();
            assertThat(said.lines())
                    .as(adios2.errors())
                    .satisfiesExactly(
                            line -> assertThat(line).contains("set DataTransport=WAN on the writer"),
                            line -> assertThat(line).contains("set MarshalMethod=BP5 on the writer"),
                            line -> assertThat(line).contains("set CPCommPattern=Min on the writer"),
                            line -> assertThat(line).isEqualTo("WRITER_DIED"));
        }
    }

    /** Attaches to the streams of {@code sst_writers.py}, and then kills that process. */
    static final class LateReader {
        private LateReader() {}

        public static void main(String[] arguments) {
            AdiosIO io = Adios.create().declareIO("late");
            io.setEngine("SST");
            for (String name : List.of("default", "marshal", "peer")) {
                System.out.println(catchThrowable(() -> io.openStream(Path.of(arguments[0], name)))
                        .getMessage());
            }
            try (StreamEngine in = io.openStream(Path.of(arguments[0], "wan"))) {
                for (int i = 0; i < 5; i++) {
                    assertThat(in.beginStep(LIMIT)).isEqualTo(StepStatus.OK);
                    long step = in.currentStep();
                    assertThat(i == 0 ? step == 0 : step > 2)
                            .as("step %s", step)
                            .isTrue();
                    assertThat(in.get(in.variable("v", DataType.INT64), Selection.box(Box.of(2, 2))))
                            .containsExactly(step + 2, step + 3);
                    assertThat(in.attribute("unit")).isEqualTo(Attribute.of("unit", DataType.STRING, "K"));
                }
                ProcessHandle.of(Long.parseLong(arguments[1])).orElseThrow().destroyForcibly();
                StepStatus status;
                do {
                    status = in.beginStep(LIMIT);
                } while (status == StepStatus.OK);
                System.out.println(status);
            }
        }
    }
}

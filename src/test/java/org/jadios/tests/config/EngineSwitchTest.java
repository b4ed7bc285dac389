package org.jadios.tests.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.DraftEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One program writes a file, a stream or nothing, as its configuration file says. */
@Timeout(60)
class EngineSwitchTest {
    @TempDir
    Path folder;

    private Path config(String engine) throws IOException {
        return Files.writeString(folder.resolve("adios2.xml"), """
                <adios-config><io name="sim"><engine type="%s">
                  <parameter key="DataTransport" value="WAN"/><parameter key="QueueLimit" value="1"/>
                  <parameter key="OpenTimeoutSecs" value="20"/>
                </engine></io></adios-config>
                """.formatted(engine));
    }

    @ParameterizedTest
    @CsvSource({"BP5, 3, 2", "SST, 3, 1", "Null, 0, 1", "NullCore, 0, 1"})
    void onlyTheEngineChanges(String engine, int steps, int files) throws IOException {
        Path config = config(engine);
        Path name = folder.resolve("out");
        List<int[]> seen = new CopyOnWriteArrayList<>();
        ThreadRanks.run(3, world -> {
            Communicator job = world.split(world.rank() / 2, 0);
            AdiosIO io = Adios.create(job, config).declareIO("sim");
            if (world.rank() == 2) {
                try (StreamEngine in = io.openStream(name)) {
                    while (in.beginStep(Duration.ofSeconds(20)) == StepStatus.OK) {
                        seen.add(in.get(in.variable("v", DataType.INT32), Selection.all()));
                    }
                    assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
                }
                return;
            }
            Variable<int[]> v = io.defineVariable("v", DataType.INT32, Shape.joinedRows());
            try (WriteEngine out = io.openWriter(name)) {
                assertThat(out.storesSteps()).isEqualTo(engine.equals("BP5"));
                for (int step = 0; step < 3; step++) {
                    out.beginStep();
                    out.put(v, new int[] {10 * step + job.rank()});
                    out.endStep();
                }
            }
        });
        assertThat(seen)
                .containsExactlyElementsOf(List.of(new int[] {0, 1}, new int[] {10, 11}, new int[] {20, 21})
                        .subList(0, steps));
        assertThat(folder.toFile().list()).hasSize(files);
    }

    @ParameterizedTest
    @CsvSource({"{Type: Null}, false", "NULL, false", "{Type: \"null\"}, false", "{Type: null}, true", "{Type: ~}, true"
    })
    void yamlNamesTheNullEngineWithoutQuotes(String engine, boolean stores) throws IOException {
        Path config = Files.writeString(folder.resolve("adios2.yaml"), "- IO: sim\n  Engine: " + engine + "\n");
        try (WriteEngine out =
                Adios.create(Communicator.self(), config).declareIO("sim").openWriter(folder.resolve("out.bp"))) {
            assertThat(out.storesSteps()).isEqualTo(stores);
        }
    }

    @Test
    void aReaderThatMisnamesAStreamOrItsEngineIsToldSo() throws IOException {
        AdiosIO writing = Adios.create(Communicator.self(), config("SST")).declareIO("sim");
        writing.setParameter("RendezvousReaderCount", "0");
        AdiosIO reading = Adios.create().declareIO("analysis");
        reading.setParameter("OpenTimeoutSecs", "0");
        WriteEngine out = writing.openWriter(folder.resolve("out"));
        try (out) {
            assertThatThrownBy(() -> reading.openStream(folder.resolve("out")))
                    .hasMessageContainingAll("set the engine SST", "give a command out.sst");
            assertThatThrownBy(() -> reading.openReader(folder.resolve("out.sst")))
                    .hasMessageContaining("bpls --follow");
            reading.setEngine("SST");
            assertThatThrownBy(() -> reading.openStream(folder.resolve("out.sst")))
                    .hasMessageContaining("without the ending");
        }
    }

    @Test
    void theNullEngineStillChecksPutsAndLeavesADatasetAlone() throws IOException {
        Path dataset = Files.writeString(folder.resolve("old.bp"), "precious");
        AdiosIO io = Adios.create(Communicator.self(), config("Null")).declareIO("sim");
        Variable<int[]> v = io.defineVariable("v", DataType.INT32, Shape.global(2));
        try (WriteEngine out = io.openAppender(dataset, 4)) {
            assertThat(out.beginStep()).isEqualTo(4);
            assertThatThrownBy(() -> out.put(v, Box.of(2, 1), new int[1])).isInstanceOf(UsageException.class);
            assertThatThrownBy(out::endStep).hasMessageContaining("dropped");
        }
        try (DraftEngine draft = io.openDraft(dataset)) {
            draft.publish();
        }
        assertThat(dataset).hasContent("precious");
    }
}

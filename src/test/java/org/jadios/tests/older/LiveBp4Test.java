package org.jadios.tests.older;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Repair;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.tests.codec.Python;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A BP4 dataset whose ADIOS2 writer is running, or was killed. */
@Tag("slow")
class LiveBp4Test {
    private static final Duration LONG = Duration.ofSeconds(60);

    private final AdiosIO io = Adios.create().declareIO("follow");
    private Path dataset;

    @BeforeEach
    void name(@TempDir Path folder) {
        dataset = folder.resolve("live.bp");
        io.setParameter("OpenTimeoutSecs", "60");
    }

    private Command startWriter(String mode) {
        return Command.start(Python.script(Tools.ADIOS2, 1, "older/live_writer.py"), dataset, mode);
    }

    private void order(int number, String words) throws IOException {
        Path draft = Files.writeString(dataset.resolveSibling("draft"), words);
        Files.move(draft, dataset.resolveSibling("live.bp." + number));
    }

    private void writeAndClose(String mode, String words) throws IOException {
        order(0, words + " close");
        try (Command writer = startWriter(mode)) {
            writer.await(LONG).checkedOut();
        }
    }

    private static void assertNext(StreamEngine in, long step, double value) {
        assertThat(in.beginStep(LONG)).isEqualTo(StepStatus.OK);
        assertThat(in.currentStep()).isEqualTo(step);
        assertThat(in.get(in.variable("a", DataType.FLOAT64), Selection.block(0)))
                .containsExactly(value, value);
    }

    @Test
    void givesStepsAsTheyComeAndThenTheEnd() throws IOException {
        order(0, "begin 7 end");
        try (Command writer = startWriter("Write");
                StreamEngine in = io.openStream(dataset)) {
            assertNext(in, 0, 7);
            assertThat(in.beginStep(Duration.ofMillis(30))).isEqualTo(StepStatus.NOT_READY);
            order(1, "begin end begin 8 end");
            assertThat(in.beginStep(LONG)).isEqualTo(StepStatus.OK);
            assertThat(in.variables()).isEmpty();
            assertNext(in, 2, 8);
            order(2, "begin 9 end close");
            assertNext(in, 3, 9);
            assertThat(in.beginStep(LONG)).isEqualTo(StepStatus.END_OF_STREAM);
            writer.await(LONG).checkedOut();
        }
    }

    @Test
    void saysSoWhenAStepGrowsAfterItWasRead() throws IOException {
        order(0, "begin 7 flush");
        try (Command writer = startWriter("Write");
                StreamEngine in = io.openStream(dataset)) {
            assertNext(in, 0, 7);
            order(1, "8 end close");
            writer.await(LONG).checkedOut();
            assertThatThrownBy(() -> in.beginStep(LONG))
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContaining("flushes within steps");
        }
    }

    @Test
    void aDeadWritersDatasetReadsAndIsRepairedForAdios2() throws IOException {
        order(0, "begin 7 end begin 8 end begin 9");
        try (Command writer = startWriter("Write");
                StreamEngine in = io.openStream(dataset)) {
            assertNext(in, 0, 7);
            assertNext(in, 1, 8);
            writer.kill();
        }
        Datasets.edit(dataset.resolve("md.0"), text -> text + "torn metadata");
        Datasets.edit(dataset.resolve("md.idx"), text -> text + "torn record");
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.info().unclosed()).isTrue();
            assertThat(in.stepCount()).isEqualTo(2);
        }

        Repair repair = io.planRepair(dataset);
        assertThat(repair.actions()).hasSize(3);
        assertThat(repair.keptSteps()).isEqualTo(2);
        repair.apply();
        assertThat(io.planRepair(dataset).actions()).isEmpty();
        assertThatThrownBy(repair::apply).isInstanceOf(AdiosException.class).hasMessageContaining("changed");
        writeAndClose("Append", "begin 10 end");
        assertThat(Command.run(Tools.adios2(Tools.ADIOS2, "bpls"), "-dy", dataset, "a")
                        .checkedOut())
                .containsSubsequence("7 7", "8 8", "10 10");

        Datasets.edit(dataset.resolve("data.0"), text -> text.substring(0, text.lastIndexOf("VMD]") + 6));
        Repair lossy = io.planRepair(dataset);
        assertThat(lossy.droppedSteps()).isEqualTo(1);
        assertThatThrownBy(lossy::apply).isInstanceOf(UsageException.class);
        lossy.applyDroppingSteps();
        assertThat(io.verify(dataset).isIntact()).isTrue();
    }

    @Test
    void aTruncatedMetadataFileGivesTheEarlierStepsOnlyToSalvage() throws IOException {
        writeAndClose("Write", "begin 1 end begin 2 flush 3 end");
        Datasets.edit(dataset.resolve("md.0"), text -> text.substring(0, text.length() - 1));
        assertThatThrownBy(() -> Adios.open(dataset))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("Salvage=On");
        io.setParameter("Salvage", "On");
        try (ReadEngine in = io.openReader(dataset)) {
            assertThat(in.stepCount()).isEqualTo(1);
            assertThat(in.info().notices()).anyMatch(notice -> notice.contains("step 1"));
        }
    }

    @Test
    void anOverwriteIsAnError() throws IOException {
        order(0, "begin 1 end");
        try (Command writer = startWriter("Write");
                StreamEngine in = io.openStream(dataset)) {
            assertNext(in, 0, 1);
            writer.kill();
            writeAndClose("Write", "begin 2 end begin 3 end");
            assertThatThrownBy(() -> in.beginStep(LONG)).isInstanceOf(AdiosException.class);
        }
    }
}

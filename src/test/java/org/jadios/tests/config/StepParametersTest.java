package org.jadios.tests.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.tests.faults.Workload.PLAIN;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.tests.faults.Peer;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that the parameters that choose steps mean the same to jadios as to ADIOS2. */
@Tag("slow")
class StepParametersTest {
    @TempDir
    Path dir;

    @Test
    void appendAfterStepsKeepsWhatAdios2Keeps() {
        List<Integer> values = List.of(0, 1, 3, 4, 9, -1, -2, -4, -5, -9);
        Peer peer = new Peer(Tools.ADIOS2);
        for (int value : values) {
            Path theirs = dir.resolve("theirs" + value + ".bp");
            peer.write(theirs, 1, 4).append(theirs, 2, 0, 1, "AppendAfterSteps=" + value);
        }
        peer.run();
        for (int value : values) {
            Path ours = PLAIN.write(dir.resolve("ours" + value + ".bp"), 2, 1, 4);
            PLAIN.with("AppendAfterSteps=" + value).append(ours, 2, 1);
            try (ReadEngine in = PLAIN.io().openReader(dir.resolve("theirs" + value + ".bp"))) {
                assertThat(PLAIN.runs(ours))
                        .as("AppendAfterSteps=%s", value)
                        .isEqualTo(LongStream.range(0, in.stepCount())
                                .mapToObj(step -> in.get(in.value("run", DataType.INT64), step))
                                .toList());
            }
        }
    }

    @Test
    void selectStepsShowsWhatAdios2Shows() {
        Path dataset = PLAIN.write(dir.resolve("d.bp"), 2, 1, 12);
        List<String> selections = List.of("0 6 3 2", "1:5", "7:n", "1:9:4", "0:N:3  10:n:5", "11:40");
        List<String> theirs = Command.run(
                        Tools.adios2(Tools.ADIOS2, "python"),
                        Tools.root().resolve("src/test/resources/config/select_steps.py"),
                        dataset,
                        selections)
                .checkedOut()
                .lines()
                .toList();
        assertThat(theirs).hasSameSizeAs(selections).startsWith("[0, 2, 3, 6]");
        for (int i = 0; i < selections.size(); i++) {
            AdiosIO io = PLAIN.io();
            io.setParameter("SelectSteps", selections.get(i));
            try (ReadEngine in = io.openReader(dataset)) {
                assertThat(LongStream.range(0, in.stepCount())
                                .mapToObj(step -> storedStep(in, step))
                                .toList())
                        .hasToString(theirs.get(i));
            }
            try (StreamEngine in = io.openStream(dataset)) {
                List<Long> steps = new ArrayList<>();
                while (in.beginStep(Duration.ZERO) == StepStatus.OK) {
                    assertThat(in.currentStep()).isEqualTo(steps.size());
                    steps.add(storedStep(in, in.currentStep()));
                    assertThat(in.attributes())
                            .as("those of steps that were left out")
                            .containsKey("grid");
                }
                assertThat(steps).hasToString(theirs.get(i));
            }
        }
    }

    private static long storedStep(ReadEngine in, long step) {
        return (long) in.get(in.variable("T", DataType.FLOAT64), Selection.all().atStep(step))[0] / 1000 % 1000;
    }
}

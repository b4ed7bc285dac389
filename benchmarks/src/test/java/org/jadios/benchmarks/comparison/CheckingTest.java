package org.jadios.benchmarks.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jadios.benchmarks.workload.AccessPattern;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;
import org.jadios.benchmarks.workload.SyntheticField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CheckingTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void aRoundFailsWhenOneBitWasReadWrong(@TempDir Path folder) throws Exception {
        DatasetSpec dataset = DatasetSpec.field(DatasetSpec.Format.BP5, DatasetSpec.Split.LAST_DIMENSION, 16, 2);
        BenchmarkJob job = BenchmarkJob.reading(dataset, AccessPattern.PLANES_J, 1);
        Contestant loop = new Contestant(Implementation.PLAIN_LOOP, Map.of(), 2);
        try (RowWorkspace workspace =
                new RowWorkspace(new BenchmarkSettings(folder, true, 1, 1, 0, false, Map.of(), List.of()), dataset)) {
            RoundRunner runner = new IoRoundRunner(
                    loop,
                    workspace.start(loop, job, workspace.raw()),
                    BenchmarkRow.Timed.READ,
                    workspace.raw(),
                    new ValueCheck(job));
            assertThat(runner.round()).isPositive();

            Path file = DatasetSpec.rawFile(workspace.raw(), 1);
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length - Double.BYTES] ^= 1;
            Files.write(file, bytes);
            assertThatThrownBy(runner::round)
                    .isInstanceOf(IOException.class)
                    .hasMessage("plain loop, 2 threads read wrong values on rank 0");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void stepsVariablesAndPlacesAllHaveValuesOfTheirOwn() {
        assertThat(values(DatasetSpec.series(100, 3, 3))).hasSize(900).doesNotHaveDuplicates();
        assertThat(values(DatasetSpec.field(DatasetSpec.Format.BP5, DatasetSpec.Split.FIRST_DIMENSION, 6, 1)))
                .doesNotHaveDuplicates();
    }

    @Test
    void aWrongOrMissingNumberFromBplsIsNoticed() {
        DatasetSpec dataset = DatasetSpec.series(2, 1, 1);
        double[] values = values(dataset);
        double low = Math.min(values[0], values[1]);
        double high = Math.max(values[0], values[1]);
        String heading = "  double   v0  {2}";
        assertThat(BplsRoundRunner.dumps(Stream.of(heading, "    (0)    " + values[0] + " " + values[1]), dataset))
                .isTrue();
        assertThat(BplsRoundRunner.dumps(
                        Stream.of(heading, "    (0)    " + values[0] + " " + (values[1] + 0.001)), dataset))
                .isFalse();
        assertThat(BplsRoundRunner.dumps(Stream.of(heading, "    (0)    " + values[0]), dataset))
                .isFalse();
        assertThat(BplsRoundRunner.lists(Stream.of(heading + " = " + low + " / " + high), dataset))
                .isTrue();
        assertThat(BplsRoundRunner.lists(Stream.of(heading + " = 0 / " + high), dataset))
                .isFalse();
    }

    private static double[] values(DatasetSpec dataset) {
        DoubleStream.Builder values = DoubleStream.builder();
        SyntheticField.generate(dataset.puts(0), values);
        return values.build().toArray();
    }
}

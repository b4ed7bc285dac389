package org.jadios.benchmarks.race;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jadios.benchmarks.workload.Access;
import org.jadios.benchmarks.workload.Dataset;
import org.jadios.benchmarks.workload.Digest;
import org.jadios.benchmarks.workload.Field;
import org.jadios.benchmarks.workload.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CheckingTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void aRoundFailsWhenOneBitWasReadWrong(@TempDir Path folder) throws Exception {
        Dataset dataset = Dataset.field(Dataset.Format.BP5, Dataset.Split.LAST_DIMENSION, 16, 2);
        Job job = Job.reading(dataset, Access.PLANES_J, 1);
        Entrant bare = new Entrant(Side.BARE, Map.of(), 2);
        try (Arena arena = new Arena(new Setup(folder, true, 1, Map.of(), List.of()), dataset)) {
            long[] digests = {Digest.expected(job.transfers(0))};
            Runner runner =
                    new TeamRunner(bare, arena.start(bare, job, arena.raw()), Row.Timed.READ, arena.raw(), digests);
            assertThat(runner.round()).isPositive();

            Path file = Dataset.rawFile(arena.raw(), 1);
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length - Double.BYTES] ^= 1;
            Files.write(file, bytes);
            assertThatThrownBy(runner::round)
                    .isInstanceOf(IOException.class)
                    .hasMessage("bare calls, 2 threads read wrong values on rank 0");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void stepsVariablesAndPlacesAllHaveValuesOfTheirOwn() {
        assertThat(values(Dataset.series(100, 3, 3))).hasSize(900).doesNotHaveDuplicates();
        assertThat(values(Dataset.field(Dataset.Format.BP5, Dataset.Split.FIRST_DIMENSION, 6, 1)))
                .doesNotHaveDuplicates();
    }

    @Test
    void aWrongOrMissingNumberFromBplsIsNoticed() {
        Dataset dataset = Dataset.series(2, 1, 1);
        double[] values = values(dataset);
        double low = Math.min(values[0], values[1]);
        double high = Math.max(values[0], values[1]);
        String heading = "  double   v0  {2}";
        assertThat(BplsRunner.dumps(Stream.of(heading, "    (0)    " + values[0] + " " + values[1]), dataset))
                .isTrue();
        assertThat(BplsRunner.dumps(Stream.of(heading, "    (0)    " + values[0] + " " + (values[1] + 0.001)), dataset))
                .isFalse();
        assertThat(BplsRunner.dumps(Stream.of(heading, "    (0)    " + values[0]), dataset))
                .isFalse();
        assertThat(BplsRunner.lists(Stream.of(heading + " = " + low + " / " + high), dataset))
                .isTrue();
        assertThat(BplsRunner.lists(Stream.of(heading + " = 0 / " + high), dataset))
                .isFalse();
    }

    private static double[] values(Dataset dataset) {
        DoubleStream.Builder values = DoubleStream.builder();
        Field.generate(dataset.puts(0), values);
        return values.build().toArray();
    }
}

package org.jadios.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.jadios.spark.support.StockSpark;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The built jar reads on stock Spark, whose executors are processes. */
class ReadingIT {
    @ParameterizedTest(name = "Spark {0}")
    @ValueSource(strings = {StockSpark.NEWEST, StockSpark.OLDEST})
    void anExecutorsDeathNeitherCostsNorRepeatsARow(String release, @TempDir Path dir) {
        String out = StockSpark.of(release).run(dir, StockSpark.CLUSTER, ReadingJob.class, dir);

        assertThat(dir.resolve("killed.txt")).isNotEmptyFile();
        assertThat(out.lines())
                .containsSubsequence(
                        "survived: [999990 -499999499955]",
                        "metadata: [250000 499999.0]",
                        "packed: [37497500 37497500]",
                        "by path: [0 7 7]");
    }
}

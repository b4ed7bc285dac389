package org.jadios.spark.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.jadios.spark.support.StockSpark;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The built jar writes on stock Spark, whose executors are processes. */
class WritingIT {
    @TempDir
    Path dir;

    @ParameterizedTest(name = "Spark {0}")
    @ValueSource(strings = {StockSpark.NEWEST, StockSpark.OLDEST})
    void everyModeWorksAndAnExecutorsDeathCostsNoRow(String release) {
        String out = StockSpark.of(release).run(dir, StockSpark.CLUSTER, WritingJob.class, dir);

        assertThat(dir.resolve("at-death.txt"))
                .as("the dead attempt's file")
                .content()
                .contains(".jadios-new-");
        assertThat(Stored.ids(dir.resolve("big.bp")))
                .isEqualTo(new long[][] {LongStream.range(0, WritingJob.ROWS).toArray()});
        assertThat(Stored.files(dir.resolve("big.bp")))
                .containsExactly("data.0", "data.1", "data.2", "data.3", "md.0", "md.idx", "mmd.0");

        assertThat(out.lines().filter(line -> line.contains("already exists")))
                .singleElement()
                .asString()
                .startsWith("errorifexists: ");
        assertThat(Stored.ids(dir.resolve("errorifexists.bp"))).isEqualTo(new long[][] {{0, 1}});
        assertThat(Stored.ids(dir.resolve("ignore.bp"))).isEqualTo(new long[][] {{0, 1}});
        assertThat(Stored.ids(dir.resolve("overwrite.bp"))).isEqualTo(new long[][] {{2, 3}});
        assertThat(Stored.ids(dir.resolve("append.bp"))).isEqualTo(new long[][] {{0, 1}, {2, 3}});
    }
}

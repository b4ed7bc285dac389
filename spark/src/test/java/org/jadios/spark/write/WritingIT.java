package org.jadios.spark.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.jadios.spark.support.StockSpark;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jar writes on stock Spark. */
class WritingIT {
    @TempDir
    Path dir;

    @Test
    void anExecutorsDeathCostsNoRow() {
        run(StockSpark.NEWEST, StockSpark.CLUSTER);
        assertThat(dir.resolve("at-death.txt"))
                .as("the dead attempt's file")
                .content()
                .contains(".jadios-new-");
    }

    @Test
    void theOldestSparkWritesInEveryMode() {
        run(StockSpark.OLDEST, "local[2]");
    }

    private void run(String release, String master) {
        String out = StockSpark.of(release).run(dir, master, WritingJob.class, dir);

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

package org.jadios.cli.jadios.dump;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.ok;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.DataType;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jadios dump}. */
class DumpTest {
    @TempDir
    Path dir;

    private static String dump(Path dataset, String options) {
        return ok(Stream.concat(Stream.of("dump", dataset), words(options).stream())
                .toArray());
    }

    private static List<String> words(String options) {
        return options.isEmpty() ? List.of() : List.of(options.split(" "));
    }

    @Test
    void showsBlocksAndAttributesAsTheyChange() {
        Path kinds = Samples.kinds(dir.resolve("kinds.bp"));
        assertThat(dump(kinds, "-v cells -t -1 -b 2")).endsWith("""
                GROUP "/Step2/cells" {
                   DATASET "Block2" {
                      DATATYPE  H5T_STD_I32LE
                      DATASPACE  SIMPLE { ( 1, 2 ) / ( 1, 2 ) }
                      DATA {
                      (0,0): -1, -2
                      }
                   }
                }
                }
                """);
        assertThat(dump(kinds, "-v T -t 1 -s -1,-2")).contains("(5,2): 122, 123\n", "   ATTRIBUTE \"unit\" {\n");
        assertThat(dump(kinds, "-H").lines().filter(line -> line.matches(".*(Step\\d|stage|holes).*")))
                .map(String::strip)
                .containsExactly(
                        "ATTRIBUTE \"stage\" {",
                        "GROUP \"Step0\" {",
                        "DATASET \"holes\" {",
                        "GROUP \"Step1\" {",
                        "GROUP \"Step2\" {",
                        "ATTRIBUTE \"stage\" {",
                        "DATASET \"holes\" {");

        assertThat(error("dump", kinds, "-s", "0")).contains("--variable");
        assertThat(error("dump", kinds, "-v", "T", "-s", "0")).contains("one number for each dimension", "[6, 4]");
        assertThat(error("dump", kinds, "-v", "T", "-c", "7,1")).contains("dimension 0", "[6, 4]");
        assertThat(error("dump", kinds, "-v", "holes", "-t", "1")).contains("'holes' in the chosen steps");
        assertThat(error("dump", kinds, "-v", "cells", "-b", "4")).contains("no block 4");
        assertThat(error("dump", kinds, "-m", "%y")).contains("--format");
    }

    @Test
    void textStaysText() {
        Path path = Samples.write(
                dir.resolve("text.bp"),
                (io, out) -> out.put(io.defineValue("a\"b", DataType.STRING), "\033[2J\"\\\n温度"));
        assertThat(dump(path, "")).contains("DATASET \"a\\\"b\" {", "(0): \"\\033[2J\\\"\\\\\\n温度\"\n");
    }
}

package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.ok;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jadios dump} beside h5dump. */
@Tag("slow")
class DumpInteropTest {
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
    void printsWhatH5dumpPrints() {
        Path h5 = dir.resolve("steps.h5");
        Path bp = dir.resolve("steps.bp");
        Processes.python("write_for_dump.py", h5);
        ok("convert", h5, bp);
        for (String options : List.of(
                "",
                "-H",
                "-w 50",
                "-m %.17g",
                "-d cube",
                "-d line -s 7 -c 40",
                "-d plane -s 1,2 -c 2,25",
                "-d cube -s 0,1,2 -c 2,2,9",
                "-H -d cube")) {
            String theirs = Command.run(
                            Tools.adios2(Tools.ADIOS2, "h5dump"), words(options.replace("-d ", "-d /Step0/")), h5)
                    .checkedOut()
                    .replaceFirst("(?s)   ATTRIBUTE \"NumSteps\".*?\n   }\n", "");
            String ours = options.contains("-d") ? options + " --step 0" : options;
            assertThat(dump(h5, ours)).as(options).isEqualTo(theirs);
            assertThat(dump(bp, ours)).as(options).isEqualTo(theirs.replace("HDF5 \"" + h5, "BP5 \"" + bp));
        }
    }
}

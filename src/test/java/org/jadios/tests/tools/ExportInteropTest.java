package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.Shape;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** NumPy loads what {@code jadios export} writes. */
@Tag("slow")
class ExportInteropTest {
    private static Path kinds;

    @TempDir
    Path dir;

    @BeforeAll
    static void writeSample(@TempDir Path shared) {
        kinds = Samples.kinds(shared.resolve("kinds.bp"));
    }

    @Test
    void numpyLoadsEveryTypeAndKind() throws IOException {
        Random random = new Random(1);
        for (DataType<?, ?> type : DataType.all()) {
            if (type.size() == 0) {
                continue;
            }
            ByteBuffer bytes = ByteBuffer.allocate(600 * type.size()).order(ByteOrder.LITTLE_ENDIAN);
            random.nextBytes(bytes.array());
            for (int i = 0; type == DataType.LONG_DOUBLE && i < bytes.limit(); i += 16) {
                bytes.putLong(i, bytes.getLong(i) | Long.MIN_VALUE).putLong(i + 8, 1 + random.nextInt(0xfffe));
            }
            Path dataset = Samples.write(
                    dir.resolve("type.bp"),
                    (io, out) -> out.put(io.defineVariable("x", type, Shape.global(20, 30)), Memory.ofBytes(bytes)));
            Files.write(dir.resolve(type + ".raw"), bytes.array());
            ok("export", dataset, "x", "-o", dir.resolve(type + ".npy"));
            ok("export", dataset, "x", "-o", dir.resolve(type + ".csv"), "--bare");
        }
        for (String name : List.of("T", "time", "phase", "cells", "load")) {
            ok("export", kinds, name, "-o", dir.resolve(name + ".npy"));
        }
        ok("export", kinds, "time", "-t", 1, "-o", dir.resolve("scalar.npy"));
        ok("export", kinds, "e/x", "-t", 0, "-b", 0, "-o", dir.resolve("empty.npy"));
        Path box = dir.resolve("box.npy");
        assertThat(ok("export", kinds, "T", "-t", "::2", "-s", "1,-2", "-c", "3,-1", "-o", box))
                .isEqualTo("Wrote " + box + ": T at 2 steps from 0 to 2, shape (2, 3, 2)\n");
        assertThat(Processes.python("load_exports.py", dir)).isEqualTo("ok\n");
    }
}

package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on one block of over 4 GiB, with a 256 MB heap. It is almost constant, so it compresses well. */
@Tag("slow")
class LargeVariableTest {
    private static final long ROWS = 32_769;
    private static final long COLUMNS = 16_384;
    private static final List<String> SMALL_HEAP = Processes.jadios(Tools.OPTIMISING, "-Xmx256m");

    private static Path large;

    @TempDir
    Path dir;

    @BeforeAll
    static void writeLarge(@TempDir Path shared) {
        large = shared.resolve("large.bp");
        AdiosIO io = Adios.create().declareIO("large");
        io.addOperation("x", "blosc", Map.of("compressor", "lz4", "doshuffle", "BLOSC_NOSHUFFLE"));
        Variable<double[]> x = io.defineVariable("x", DataType.FLOAT64, Shape.global(ROWS, COLUMNS));
        byte[] zeros = new byte[4 << 20];
        try (WriteEngine out = io.openWriter(large)) {
            out.beginStep();
            out.putPieces(x, Box.ofCount(ROWS, COLUMNS), (piece, bytes) -> {
                int length = bytes.remaining();
                bytes.put(zeros, 0, length);
                if (piece.end(0) == ROWS && piece.end(1) == COLUMNS) {
                    bytes.putDouble(length - Double.BYTES, 42.5);
                }
            });
            out.endStep();
        }
    }

    @Test
    void convertsAndComparesAllOfIt() {
        Path copy = dir.resolve("copy.bp");
        Command.run(SMALL_HEAP, "convert", large, copy, "--compress", "lz4").checkedOut();
        Path sparse = Samples.write(
                dir.resolve("sparse.bp"),
                (io, out) -> out.put(
                        io.defineVariable("x", DataType.FLOAT64, Shape.global(ROWS, COLUMNS)),
                        Box.ofCount(1, 1),
                        new double[1]));
        Command.Result diff = Command.run(SMALL_HEAP, "diff", copy, sparse);
        assertThat(diff.out()).isEqualTo("""
                variable x: 1 of 536887296 elements differs
                  at step 0 [32768, 16383]: 42.5 vs 0.0, off by 42.5
                """);
        assertThat(diff.err()).as("no progress bar off a terminal").isEmpty();
    }

    @Test
    void exportsMoreThanTwoGibibytes() throws IOException {
        Path npy = dir.resolve("x.npy");
        Command.run(SMALL_HEAP, "export", large, "x", "-s", "16384,0", "-o", npy)
                .checkedOut();
        assertThat(Files.size(npy)).isEqualTo(128 + 16_385 * COLUMNS * Double.BYTES);
        try (FileChannel file = FileChannel.open(npy)) {
            ByteBuffer last = ByteBuffer.allocate(Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            file.read(last, file.size() - Double.BYTES);
            assertThat(last.getDouble(0)).isEqualTo(42.5);
        }
    }

    @Test
    void dumpsAsItReads() {
        Command.Result head = Command.run("sh", "-c", "\"$@\" | head -8", "sh", SMALL_HEAP, "dump", large);
        assertThat(head.checkedOut()).contains("(0,0): 0, 0, 0");
        assertThat(head.err()).isEmpty();
        Command.Result tail =
                Command.run("sh", "-c", "\"$@\" | tail -5", "sh", SMALL_HEAP, "dump", large, "-v", "x", "-s", "-300,0");
        assertThat(tail.checkedOut()).contains("(32768,16383): 42.5\n");
    }

    @Test
    void aTerminalGetsABarAndCtrlCLeavesNothing() throws IOException, InterruptedException {
        String line = SMALL_HEAP.stream().map(word -> "'" + word + "'").collect(Collectors.joining(" ", "exec ", ""))
                + " convert '" + large + "' '" + dir.resolve("copy.bp") + "' -z zlib --level 9";
        try (Command script = Command.start("env", "TERM=xterm", Tools.onPath("script"), "-qfec", line, "/dev/null")) {
            while (!script.output().contains("% [") && script.process().isAlive()) {
                Thread.sleep(20);
            }
            assertThat(script.output()).contains("\rconvert ");
            assertThat(Cli.names(dir.resolve("copy.bp"))).isNotEmpty().allMatch(name -> name.startsWith("jadios."));
            // SIGTERM takes the same path as SIGINT, which a build in the background may have been told to ignore.
            script.process().children().forEach(ProcessHandle::destroy);
            assertThat(script.await(Duration.ofSeconds(30)).exitCode()).isEqualTo(143);
        }
        assertThat(Cli.names(dir)).isEmpty();
    }
}

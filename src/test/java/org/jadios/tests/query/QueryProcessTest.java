package org.jadios.tests.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.PieceCursor;
import org.jadios.QueryPart;
import org.jadios.ReadEngine;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.codec.Python;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Serialized parts are read by a process that never opened the dataset, and refuse another run under the same name. */
class QueryProcessTest {
    private static final String MATCHES = "0 1 6.0 0 2 7.0 0 4 5.0 0 5 8.0 1 1 6.0 1 2 7.0 1 4 5.0 1 5 8.0";

    @TempDir
    Path dir;

    /** Takes a dataset and files of parts, and prints a line for each: the step, index and value of its matches, or the failure. */
    static final class Task {
        private Task() {}

        @SuppressWarnings("BanSerializableRead") // The test wrote these bytes itself.
        public static void main(String[] args) throws IOException, ClassNotFoundException {
            AdiosIO io = Adios.create().declareIO("task");
            for (String file : List.of(args).subList(1, args.length)) {
                try (ObjectInputStream sent = new ObjectInputStream(Files.newInputStream(Path.of(file)));
                        PieceCursor piece = io.openPart(Path.of(args[0]), (QueryPart) sent.readObject())) {
                    while (piece.next()) {
                        double[] values = piece.get("v", FLOAT64);
                        for (int match = 0; match < values.length; match++) {
                            System.out.print(piece.step() + " " + piece.index(match, 0) + " " + values[match] + " ");
                        }
                    }
                    System.out.println();
                } catch (AdiosException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "a.bp, none, On",
        "a.bp, zstd, On",
        "a.bp, none, Off",
        "a.h5, none, On",
        "a.h5, zstd, Off",
        "a.nc, none, On",
        "a_%T.bp, none, On",
        "a_%T.h5, none, On"
    })
    void ofJadios(String name, String operator, String checksums) throws IOException {
        Path path = dir.resolve(name);
        write(path, operator, checksums, new double[] {1, 6, 7}, new double[] {2, 5, 8});
        List<Path> parts = split(path);
        assertThat(read(path, parts)).isEqualToNormalizingWhitespace(MATCHES);
        // The same sizes, minima and maxima.
        write(path, operator, checksums, new double[] {7, 6, 1}, new double[] {8, 5, 2});
        expectRefusal(path, parts);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"BP5", "BP4", "BP3"})
    void ofAdios2(String engine) throws Exception {
        Path path = dir.resolve("a.bp");
        Python.run(Tools.ADIOS2, 1, "query/write_run.py", path, engine, 0);
        List<Path> parts = split(path);
        assertThat(read(path, parts)).isEqualToNormalizingWhitespace(MATCHES);
        Path index = path.resolve("md.idx");
        byte[] firstIndex = engine.equals("BP4") ? Files.readAllBytes(index) : null;
        Python.run(Tools.ADIOS2, 1, "query/write_run.py", path, engine, 1);
        if (firstIndex != null) {
            // Two runs within one second leave the same index.
            Files.write(index, firstIndex);
        }
        expectRefusal(path, parts);
    }

    private static void write(Path path, String operator, String checksums, double[]... blocks) {
        AdiosIO io = Adios.create().declareIO("writer");
        io.setParameter("Durability", "None");
        io.setParameter("Checksums", checksums);
        Variable<double[]> v = io.defineVariable("v", FLOAT64, Shape.global(6));
        if (!operator.equals("none")) {
            io.addOperation("v", operator, Map.of());
        }
        try (WriteEngine out = io.openWriter(path)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                IntStream.range(0, 2).forEach(i -> out.put(v, Box.of(new long[] {3L * i}, new long[] {3}), blocks[i]));
                out.endStep();
            }
        }
    }

    private List<Path> split(Path path) throws IOException {
        List<Path> files = new ArrayList<>();
        try (ReadEngine in = Adios.open(path)) {
            for (QueryPart part : in.query("v").where("v > 2.5").split(3 * Double.BYTES)) {
                files.add(Files.write(dir.resolve("part" + files.size()), PlainScan.serialized(part)));
            }
        }
        assertThat(files).hasSize(4);
        return files;
    }

    private static String read(Path path, List<Path> parts) {
        return Command.run(Tools.java(Task.class), path, parts).checkedOut();
    }

    private void expectRefusal(Path path, List<Path> parts) {
        assertThat(read(path, parts).lines())
                .hasSameSizeAs(parts)
                .allSatisfy(line -> assertThat(line).contains(dir.toString(), "overwritten"));
    }
}

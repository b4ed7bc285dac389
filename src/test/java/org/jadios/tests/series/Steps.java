package org.jadios.tests.series;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.WriteEngine;

/** Writes and checks steps whose one array, {@code x}, follows from the number of their file. */
final class Steps {
    static final int ROWS = 60_000;

    private Steps() {}

    static AdiosIO io(String... parameters) {
        return io(Communicator.self(), parameters);
    }

    static AdiosIO io(Communicator comm, String... parameters) {
        AdiosIO io = Adios.create(comm).declareIO("series");
        for (int i = 0; i < parameters.length; i += 2) {
            io.setParameter(parameters[i], parameters[i + 1]);
        }
        io.defineVariable("x", DataType.INT64, Shape.joinedRows());
        return io;
    }

    static long[] rows(long number) {
        return LongStream.range(number, number + ROWS).toArray();
    }

    static void put(AdiosIO io, WriteEngine out, long... numbers) {
        for (long number : numbers) {
            out.beginStep(number);
            out.put(io.variable("x", DataType.INT64), rows(number));
            out.endStep();
        }
    }

    /** Writes a series, or with one number a dataset of any name. */
    static Path write(Path path, long... numbers) {
        AdiosIO io = io();
        try (WriteEngine out = io.openWriter(path)) {
            put(io, out, numbers);
        }
        return path;
    }

    static void append(AdiosIO io, Path pattern, long... numbers) {
        try (WriteEngine out = io.openAppender(pattern)) {
            put(io, out, numbers);
        }
    }

    /** Checks a step, and returns the number of its file. */
    static long check(ReadEngine in, long step) {
        assertThat(in.get(in.variable("x", DataType.INT64), Selection.all().atStep(step)))
                .isEqualTo(rows(in.fileNumber(step)));
        return in.fileNumber(step);
    }

    static List<Long> numbers(Path pattern) {
        try (ReadEngine in = Adios.open(pattern)) {
            return LongStream.range(0, in.stepCount())
                    .mapToObj(step -> check(in, step))
                    .toList();
        }
    }

    static long newest(Path pattern) {
        try (ReadEngine in = io().openNewest(pattern).orElseThrow()) {
            return check(in, 0);
        }
    }

    /** Returns the names in a folder that are not hidden. */
    static List<String> names(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> !name.startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Changes one byte of array data, at the given fraction of its file. */
    static void flipByte(Path dataset, double where) throws IOException {
        Path file = Files.isDirectory(dataset) ? dataset.resolve("data.0") : dataset;
        byte[] bytes = Files.readAllBytes(file);
        int at = (int) (bytes.length * where);
        bytes[at] = (byte) ~bytes[at];
        Files.write(file, bytes);
    }
}

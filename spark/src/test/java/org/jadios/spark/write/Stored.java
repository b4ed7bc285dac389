package org.jadios.spark.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Verification;

/** What a dataset holds, as a program without Spark finds it. */
final class Stored {
    private Stored() {}

    static AdiosIO io() {
        return Adios.create().declareIO("test");
    }

    /** Opens a dataset, after checking that all of it has checksums, and matches them. */
    static ReadEngine open(Path dataset) {
        Verification verification = io().verify(dataset);
        assertThat(verification.damage()).isEmpty();
        assertThat(verification.unchecked()).isEmpty();
        return io().openReader(dataset);
    }

    static <A> A get(Path dataset, String name, DataType<A, ?> type, long step) {
        try (ReadEngine reader = open(dataset)) {
            return reader.get(reader.variable(name, type), Selection.all().atStep(step));
        }
    }

    /** Returns the array {@code id} of each step. */
    static long[][] ids(Path dataset) {
        try (ReadEngine reader = open(dataset)) {
            long[][] ids = new long[(int) reader.stepCount()][];
            for (int step = 0; step < ids.length; step++) {
                ids[step] = reader.get(
                        reader.variable("id", DataType.INT64), Selection.all().atStep(step));
            }
            return ids;
        }
    }

    static List<String> files(Path dataset) {
        try (Stream<Path> files = Files.list(dataset)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

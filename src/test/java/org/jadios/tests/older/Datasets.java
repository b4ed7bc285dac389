package org.jadios.tests.older;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes changed copies of datasets. */
public final class Datasets {
    private Datasets() {}

    /** Copies a folder into another, and returns the copy. */
    public static Path copy(Path dataset, Path into) throws IOException {
        Path copy = Files.createDirectory(into.resolve(dataset.getFileName()));
        try (Stream<Path> files = Files.list(dataset)) {
            for (Path file : files.toList()) {
                Files.write(copy.resolve(file.getFileName()), Files.readAllBytes(file));
            }
        }
        return copy;
    }

    /** Changes a file, which is seen as one character per byte. */
    static void edit(Path file, UnaryOperator<String> change) throws IOException {
        Files.writeString(
                file, change.apply(Files.readString(file, StandardCharsets.ISO_8859_1)), StandardCharsets.ISO_8859_1);
    }
}

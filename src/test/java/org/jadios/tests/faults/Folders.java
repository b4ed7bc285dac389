package org.jadios.tests.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Takes and restores the content of a small dataset's folder. */
@SuppressWarnings("ByteBufferBackingArray") // Folders.content wraps whole arrays.
final class Folders {
    private Folders() {}

    /** Returns the bytes of each file by name, and nothing for a missing folder. */
    static SortedMap<String, ByteBuffer> content(Path folder) {
        SortedMap<String, ByteBuffer> content = new TreeMap<>();
        if (!Files.exists(folder)) {
            return content;
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                content.put(file.getFileName().toString(), ByteBuffer.wrap(Files.readAllBytes(file)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return content;
    }

    /** Makes the folder hold exactly the given files. */
    static Path restore(Path folder, Map<String, ByteBuffer> content) {
        delete(folder);
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        content.forEach((name, bytes) -> replace(folder.resolve(name), bytes.array()));
        return folder;
    }

    /** Replaces a file by a new one. Cutting the old one would make ext4 flush it, which is slow. */
    static void replace(Path file, byte[] bytes) {
        try {
            Files.deleteIfExists(file);
            Files.write(file, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void delete(Path folder) {
        if (!Files.exists(folder)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

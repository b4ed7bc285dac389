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

    /** Returns whether this is a writer's owner file, which changes with the clock. {@code TakeoverTest} covers it. */
    static boolean isOwnerFile(Path file) {
        return String.valueOf(file.getFileName()).contains(".lock-owner");
    }

    /** Returns the bytes of each file by its path in the folder, and nothing for a missing folder. A folder's ends in a slash. */
    static SortedMap<String, ByteBuffer> content(Path folder) {
        SortedMap<String, ByteBuffer> content = new TreeMap<>();
        if (!Files.exists(folder)) {
            return content;
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.skip(1).filter(file -> !isOwnerFile(file)).toList()) {
                boolean nested = Files.isDirectory(file);
                content.put(
                        folder.relativize(file) + (nested ? "/" : ""),
                        ByteBuffer.wrap(nested ? new byte[0] : Files.readAllBytes(file)));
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
            for (String name : content.keySet()) {
                if (name.endsWith("/")) {
                    Files.createDirectories(folder.resolve(name));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        content.forEach((name, bytes) -> {
            if (!name.endsWith("/")) {
                replace(folder.resolve(name), bytes.array());
            }
        });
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

package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Housekeeping between rounds, on a file or on a folder with all in it. */
public final class BenchmarkFiles {
    private BenchmarkFiles() {}

    /** Deletes what is there, and waits until the kernel has nothing left to do about it. */
    public static void delete(Path path) throws IOException {
        if (Files.exists(path)) {
            for (Path entry : entries(path)) {
                Files.delete(entry);
            }
            LinuxCalls.syncFileSystem(path.toAbsolutePath().resolve("..").normalize());
        }
    }

    static long size(Path path) throws IOException {
        long size = 0;
        for (Path entry : entries(path)) {
            size += Files.isRegularFile(entry) ? Files.size(entry) : 0;
        }
        return size;
    }

    static void evict(Path path) throws IOException {
        for (Path entry : entries(path)) {
            LinuxCalls.evict(entry);
        }
    }

    private static List<Path> entries(Path path) throws IOException {
        try (Stream<Path> entries = Files.walk(path)) {
            return entries.sorted(Comparator.reverseOrder()).toList();
        }
    }
}

package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Deletes a benchmark's file or folder, measures its size, or evicts it from the page cache, between rounds. */
public final class BenchmarkFiles {
    private BenchmarkFiles() {}

    /** Deletes a file or folder if it exists, and syncs the file system so that the next round is not disturbed. */
    public static void delete(Path path) throws IOException {
        if (Files.exists(path)) {
            for (Path entry : entries(path)) {
                Files.delete(entry);
            }
            LinuxCalls.syncFileSystem(path.toAbsolutePath().resolve("..").normalize());
        }
    }

    /**
     * Fills that much memory with the page cache of a new file, which is to be deleted just before a round. A virtual machine can give
     * memory that has been free for a moment back to its host, and whoever needs it next then writes several times slower.
     */
    static void holdMemory(Path scratch, long bytes) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(1 << 20);
        try (FileChannel file = FileChannel.open(scratch, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            while (file.position() < bytes) {
                file.write(zeros.clear());
            }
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

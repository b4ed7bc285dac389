package org.jadios.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The storage contract on the local file system, and what only a file system has: links and other processes. */
class FileSystemStorageTest extends StorageContract {
    @TempDir
    Path dir;

    @Override
    StoragePath folder() {
        return StoragePath.of(dir);
    }

    @Test
    void canDoEverythingAndGivesNativeLibrariesItsPaths() {
        assertThat(folder().storage().capabilities()).containsExactlyInAnyOrder(Storage.Capability.values());
        assertThat(folder().storage().costs().mergeGap()).isEqualTo(16_384);
        assertThat(folder().storage().path(dir.toUri())).isEqualTo(folder());
        assertThat(folder().nativePath()).contains(dir);
    }

    @Test
    void aRelativeNameHasTheWorkingFolderAsItsParent() {
        assertThat(StoragePath.of(Path.of("run.bp")).parent())
                .isEqualTo(StoragePath.of(Path.of("").toAbsolutePath()));
    }

    @Test
    void aSymbolicLinkStandsForItsFolder() throws IOException {
        Path real = Files.createDirectory(dir.resolve("real"));
        StoragePath link = StoragePath.of(Files.createSymbolicLink(dir.resolve("link"), real));
        link.createFolder();
        assertThat(link.realPath()).isEqualTo(StoragePath.of(real.toRealPath()));
    }

    @Test
    void aLockAlsoHoldsForAHardLink() throws IOException {
        HeldLock lock = folder().resolve("lock").tryLock();
        StoragePath link = StoragePath.of(Files.createLink(dir.resolve("link"), dir.resolve("lock")));
        assertThat(link.tryLock()).isNull();
        assertThat(link.isUnlocked()).isFalse();
        lock.release();
    }

    @Test
    @Tag("slow")
    void processesThatDeleteAndRetakeALockNeverHoldItTogether() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<Process> rivals = new ArrayList<>();
        try {
            for (int i = 0; i < 4; i++) {
                rivals.add(new ProcessBuilder(
                                java,
                                "-cp",
                                System.getProperty("java.class.path"),
                                Rival.class.getName(),
                                dir.toString())
                        .redirectErrorStream(true)
                        .redirectOutput(dir.resolve(i + ".log").toFile())
                        .start());
            }
            for (int i = 0; i < 4; i++) {
                assertThat(rivals.get(i).waitFor(60, TimeUnit.SECONDS)).isTrue();
                assertThat(Files.readString(dir.resolve(i + ".log"))).matches("held [1-9]\\d* times\\R");
            }
        } finally {
            rivals.forEach(Process::destroyForcibly);
        }
    }

    /** A program that takes a lock again and again, and fails if it finds the mark of another holder. */
    static final class Rival {
        private Rival() {}

        public static void main(String[] arguments) throws IOException {
            StoragePath file = StoragePath.of(Path.of(arguments[0], "lock"));
            Path mark = Path.of(arguments[0], "held");
            int times = 0;
            for (long start = System.nanoTime(); System.nanoTime() - start < TimeUnit.SECONDS.toNanos(4); ) {
                HeldLock lock = file.tryLock();
                if (lock != null) {
                    Files.delete(Files.createFile(mark));
                    lock.deleteAndRelease();
                    times++;
                }
            }
            System.out.println("held " + times + " times");
        }
    }
}

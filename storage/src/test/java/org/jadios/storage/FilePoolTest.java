package org.jadios.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.storage.StorageContract.bytes;
import static org.jadios.storage.StorageContract.write;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.ThreadRanks;
import org.jadios.UsageException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pool keeps few files open, and never reads from a file that took the place of the one it knew. */
class FilePoolTest {
    private final List<InputFile> opened = new CopyOnWriteArrayList<>();

    @TempDir
    Path dir;

    /** Writes a file that holds its own name, and returns a path that adds each opening of it to {@link #opened}. */
    private StoragePath file(String name) {
        StoragePath file = write(StoragePath.of(dir.resolve(name)), bytes(name));
        return (StoragePath) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {StoragePath.class}, (proxy, method, arguments) -> {
                    try {
                        Object result = method.invoke(file, arguments);
                        if (result instanceof InputFile input) {
                            opened.add(input);
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private static void assertReads(FilePool pool, StoragePath file) {
        ByteBuffer into = ByteBuffer.allocate(file.name().length());
        pool.read(file, 0, into);
        assertThat(into.flip()).isEqualTo(bytes(file.name()));
    }

    @Test
    void closesTheLeastRecentlyUsedFileAndInTheEndAll() {
        StoragePath a = file("a");
        FilePool pool = new FilePool(2);
        List.of(a, file("b"), a, file("c"), a).forEach(file -> assertReads(pool, file));
        assertThat(opened).map(InputFile::isOpen).containsExactly(true, false, true);
        pool.close();
        assertThat(opened).noneMatch(InputFile::isOpen);
        assertThatThrownBy(() -> pool.size(a))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("closed");
    }

    @Test
    void poolsWithoutALimitShareOne() {
        try (FilePool first = new FilePool(0);
                FilePool second = new FilePool(0)) {
            for (int i = 0; i < 150; i++) {
                assertReads(i % 2 == 0 ? first : second, file("f" + i));
            }
            assertThat(opened).filteredOn(InputFile::isOpen).hasSize(128);
        }
    }

    @Test
    void aShortOrMissingFileIsDamage() {
        StoragePath file = file("abcd");
        try (FilePool pool = new FilePool(1)) {
            assertThat(pool.readUpTo(file, 1, ByteBuffer.allocate(9).position(2)))
                    .isEqualTo(3);
            for (long position : new long[] {2, -1, Long.MAX_VALUE}) {
                assertThatThrownBy(() -> pool.read(file, position, ByteBuffer.allocate(3)))
                        .isInstanceOf(DamagedException.class)
                        .hasMessage(
                                "%s has 4 bytes, but 3 are needed at offset %s", file, Long.toUnsignedString(position));
            }
            assertThatThrownBy(() -> pool.size(file.resolveSibling("none")))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageEndingWith("none is missing");
        }
    }

    @Test
    void aReplacedFileIsReadWhileItIsOpenAndThenRefused() {
        StoragePath file = file("a");
        StoragePath other = file("b");
        try (FilePool pool = new FilePool(1)) {
            assertReads(pool, file);
            assertThat(pool.replaced(file)).isFalse();
            write(file, bytes("x"));
            assertThat(pool.replaced(file)).isTrue();
            assertReads(pool, file);
            assertReads(pool, other);
            assertThatThrownBy(() -> pool.size(file)).hasMessageContaining("was replaced");
            assertThat(opened).noneMatch(InputFile::isOpen);
        }
    }

    @Test
    void opensNothingOnceTheDatasetWasOverwritten() {
        StoragePath index = file("index");
        StoragePath data = file("data");
        try (FilePool pool = new FilePool(0, index)) {
            write(index, bytes("another run"));
            for (StoragePath file : List.of(data, data.resolveSibling("none"))) {
                assertThatThrownBy(() -> pool.size(file))
                        .isExactlyInstanceOf(AdiosException.class)
                        .hasMessageContaining("index was overwritten");
            }
        }
    }

    @Test
    void anInterruptFailsOnlyItsOwnThread() {
        StoragePath file = file("a");
        try (FilePool pool = new FilePool(1)) {
            assertReads(pool, file);
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> pool.size(file)).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            // An interrupt in the middle of a read closes the file.
            opened.get(0).close();
            assertReads(pool, file);
        }
    }

    @Test
    void threadsShareFewerFilesThanTheyRead() {
        List<StoragePath> files =
                IntStream.range(0, 7).mapToObj(i -> file("f" + i)).toList();
        try (FilePool pool = new FilePool(2)) {
            ThreadRanks.run(4, thread -> {
                for (int i = 0; i < 300; i++) {
                    assertReads(pool, files.get(i * (1 + thread.rank()) % 7));
                }
            });
        }
        assertThat(opened).noneMatch(InputFile::isOpen);
    }
}

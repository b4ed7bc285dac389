package org.jadios.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.storage.Storage.Capability.CONDITIONAL_REPLACE;
import static org.jadios.storage.Storage.Capability.LIST;
import static org.jadios.storage.Storage.Capability.LOCK;
import static org.jadios.storage.Storage.Capability.RENAME;
import static org.jadios.storage.Storage.Capability.WRITE_IN_PLACE;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jadios.AdiosException;
import org.jadios.NotFoundException;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.storage.Storage.Capability;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every {@link Storage} that can create files must do. A storage's test inherits this class. Where the storage lacks
 * a capability, a case checks instead that the call is refused.
 */
abstract class StorageContract {
    private static final int THREADS = 6;

    /** Returns a folder that exists and is empty, the same one throughout a test. */
    abstract StoragePath folder();

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    static StoragePath write(StoragePath file, ByteBuffer content) {
        try (SequentialOutput output = file.create()) {
            output.write(content);
            output.commit();
        }
        return file;
    }

    static String text(StoragePath file) {
        return new String(file.readStart(1000), UTF_8);
    }

    private StoragePath file(String name, String content) {
        return write(folder().resolve(name), bytes(content));
    }

    /** Returns whether the storage lacks a capability, after checking that the call which needs it says so. */
    private boolean lacks(Capability capability, ThrowingCallable call) {
        if (folder().storage().capabilities().contains(capability)) {
            folder().require(capability);
            return false;
        }
        for (ThrowingCallable refused : List.of(call, () -> folder().require(capability))) {
            assertThatThrownBy(refused)
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContainingAll(
                            capability.name(),
                            folder().toString(),
                            folder().storage().scheme());
        }
        return true;
    }

    private void assertFolderHolds(String... names) {
        if (!lacks(LIST, folder()::list)) {
            assertThat(folder().list()).map(StoragePath::name).containsExactlyInAnyOrder(names);
        }
    }

    private static void assertFailsNaming(StoragePath path, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(AdiosException.class).hasMessageContaining(path.toString());
    }

    @Test
    void pathsAreValues() {
        StoragePath path = folder().resolve("a b").resolve("c");
        assertThat(path.name()).isEqualTo("c");
        assertThat(path.parent()).isEqualTo(folder().resolve("a b")).hasSameHashCodeAs(folder().resolve("a b"));
        assertThat(path.resolveSibling("d"))
                .isEqualTo(path.parent().resolve("d"))
                .isNotEqualTo(path);
        assertThat(path.toString()).startsWith(folder().toString()).endsWith("c");
        StoragePath root = path;
        for (int depth = 0; depth < 100 && root != null; depth++) {
            root = root.parent();
        }
        assertThat(root).isNull();
    }

    @Test
    void statesItsSchemeAndCosts() {
        Storage storage = folder().storage();
        assertThat(storage.scheme()).matches("[a-z][a-z0-9+.-]*");
        assertThat(storage.costs().requestTime()).isPositive();
        assertThat(storage.costs().bytesPerSecond()).isPositive();
        assertThat(storage.costs().mergeGap()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsAnyRangeAndStopsAtTheEnd(boolean direct) {
        byte[] content = new byte[2 * BufferPool.PIECE + 70_001];
        new Random(1).nextBytes(content);
        StoragePath file = write(folder().resolve("f"), ByteBuffer.wrap(content));
        int size = content.length;
        try (InputFile input = file.openInput()) {
            assertThat(input.size()).isEqualTo(size);
            for (int start : new int[] {0, 1, size - BufferPool.PIECE, size - 1, size, size + 9}) {
                for (int length : new int[] {0, 1, 65_536, 65_537, BufferPool.PIECE, size + 1}) {
                    ByteBuffer into = direct ? ByteBuffer.allocateDirect(3 + length) : ByteBuffer.allocate(3 + length);
                    input.read(start, into.position(3));
                    int expected = Math.max(0, Math.min(length, size - start));
                    assertThat(into.flip().position(3))
                            .as("%d bytes from %d", length, start)
                            .isEqualTo(ByteBuffer.wrap(content, Math.min(start, size), expected));
                }
            }
            ByteBuffer beyond = ByteBuffer.allocate(1);
            input.read(1L << 32, beyond);
            assertThat(beyond.position()).isZero();
        }
    }

    @Test
    void threadsReadOneOpenFile() {
        byte[] content = new byte[100_000];
        new Random(2).nextBytes(content);
        try (InputFile input =
                write(folder().resolve("f"), ByteBuffer.wrap(content)).openInput()) {
            ThreadRanks.run(THREADS, thread -> {
                for (int start = thread.rank(); start < 99_000; start += 997) {
                    ByteBuffer into = ByteBuffer.allocate(1000);
                    input.read(start, into);
                    assertThat(into.flip()).isEqualTo(ByteBuffer.wrap(content, start, 1000));
                }
            });
        }
    }

    @Test
    void aClosedInputSaysSo() {
        StoragePath file = file("f", "abc");
        InputFile input = file.openInput();
        assertThat(input.isOpen()).isTrue();
        input.close();
        assertThat(input.isOpen()).isFalse();
        assertFailsNaming(file, () -> input.read(0, ByteBuffer.allocate(1)));
    }

    @Test
    void readsTheStartOfAFile() {
        StoragePath file = file("f", "abc");
        assertThat(file.readStart(2)).asString(UTF_8).isEqualTo("ab");
        assertThat(file.readStart(Integer.MAX_VALUE)).asString(UTF_8).isEqualTo("abc");
        assertThat(file("empty", "").readStart(5)).isEmpty();
    }

    @Test
    void aMissingFileIsNotFound() {
        StoragePath missing = folder().resolve("missing");
        assertThat(missing.status()).isNull();
        assertThat(missing.resolve("below").status()).isNull();
        assertThat(file("f", "abc").resolve("below").status()).isNull();
        assertThat(missing.identity()).isNotEqualTo(missing.identity());
        for (ThrowingCallable read : List.<ThrowingCallable>of(missing::openInput, () -> missing.readStart(1))) {
            assertThatThrownBy(read).isInstanceOf(NotFoundException.class).hasMessageContaining(missing.toString());
        }
    }

    @Test
    void tellsFilesFromFolders() {
        StoragePath inner = folder().resolve("a").resolve("b");
        inner.createFolder();
        inner.createFolder();
        StoragePath file = write(inner.resolve("f"), bytes("abc"));
        inner.syncFolder();
        assertThat(file.status().type()).isEqualTo(FileStatus.Type.FILE);
        assertThat(file.status().size()).isEqualTo(3);
        assertThat(List.of(file.exists(), file.isFile(), file.isFolder())).containsExactly(true, true, false);
        assertThat(List.of(inner.exists(), inner.isFile(), inner.isFolder())).containsExactly(true, false, true);
        assertThat(file.realPath().identity()).isEqualTo(file.identity());
        assertFolderHolds("a");
        assertFailsNaming(inner, () -> inner.readStart(1));
    }

    @Test
    void deletesFilesAndOnlyEmptyFolders() {
        StoragePath inner = folder().resolve("a");
        inner.createFolder();
        StoragePath file = write(inner.resolve("f"), bytes("abc"));
        assertFailsNaming(inner, inner::delete);
        assertThat(text(file)).isEqualTo("abc");
        file.delete();
        file.delete();
        inner.delete();
        assertFolderHolds();
    }

    @Test
    void aNewFileAppearsWholeAtItsCommit() {
        StoragePath file = file("f", "old");
        FileStatus before = file.status();
        try (SequentialOutput output = file.create()) {
            ByteBuffer reused = bytes("new ");
            output.write(reused);
            assertThat(reused.hasRemaining()).isFalse();
            output.write(reused.clear().put(bytes("text")).flip());
            assertThat(text(file)).isEqualTo("old");
            assertThat(file.status()).isEqualTo(before);
            output.commit();
            assertThat(text(file)).isEqualTo("new text");
        }
        assertThat(text(file)).isEqualTo("new text");
        assertThat(file.identity()).isNotEqualTo(before.identity());
        assertThat(file.status().version()).isNotEqualTo(before.version());
        assertFolderHolds("f");
    }

    @Test
    void aFileThatIsNotCommittedLeavesNothing() {
        StoragePath old = file("old", "kept");
        for (StoragePath file : List.of(old, folder().resolve("new"))) {
            try (SequentialOutput output = file.create()) {
                output.write(bytes("discarded"));
            }
        }
        assertThat(text(old)).isEqualTo("kept");
        assertFolderHolds("old");
    }

    @Test
    void replacesOnlyTheVersionThatWasSeen() {
        StoragePath file = folder().resolve("f");
        if (lacks(CONDITIONAL_REPLACE, () -> file.replaceIfUnchanged(null, bytes("1")))) {
            return;
        }
        assertThat(file.replaceIfUnchanged(null, bytes("1"))).isTrue();
        assertThat(file.replaceIfUnchanged(null, bytes("2"))).isFalse();
        Object first = file.status().version();
        assertThat(file.replaceIfUnchanged(first, bytes("3"))).isTrue();
        assertThat(file.replaceIfUnchanged(first, bytes("4"))).isFalse();
        assertThat(text(file)).isEqualTo("3");
        Object last = file.status().version();
        file.delete();
        assertThat(file.replaceIfUnchanged(last, bytes("5"))).isFalse();
        assertFolderHolds();
    }

    /** The contents have one length and follow each other at once, so neither size nor clock tells them apart. */
    @Test
    void aVersionNeverComesBack() {
        StoragePath file = file("f", "x");
        boolean conditional = folder().storage().capabilities().contains(CONDITIONAL_REPLACE);
        List<Object> versions = new ArrayList<>();
        for (int round = 0; round < 60; round++) {
            Object version = file.status().version();
            versions.add(version);
            if (conditional && round >= 30) {
                assertThat(file.replaceIfUnchanged(version, bytes("x"))).isTrue();
            } else {
                write(file, bytes("x"));
            }
        }
        assertThat(versions).doesNotHaveDuplicates();
    }

    @Test
    void ofRacingReplacementsExactlyOneWins() {
        StoragePath file = folder().resolve("f");
        if (lacks(CONDITIONAL_REPLACE, () -> file.replaceIfUnchanged(null, bytes("")))) {
            return;
        }
        for (int round = 0; round < 8; round++) {
            Object seen = file.exists() ? file.status().version() : null;
            AtomicInteger winners = new AtomicInteger();
            String prefix = round + " by ";
            ThreadRanks.run(THREADS, thread -> {
                thread.barrier();
                boolean won = file.replaceIfUnchanged(seen, bytes(prefix + thread.rank()));
                winners.addAndGet(won ? 1 : 0);
                thread.barrier();
                assertThat(text(file).equals(prefix + thread.rank())).isEqualTo(won);
            });
            assertThat(winners).hasValue(1);
        }
        assertFolderHolds("f");
    }

    @Test
    void aRenameKeepsTheIdentityAndReplacesAFile() {
        StoragePath source = file("source", "new");
        StoragePath target = file("target", "old");
        if (lacks(RENAME, () -> source.renameTo(target))) {
            return;
        }
        Object identity = source.identity();
        assertThat(identity).isNotEqualTo(target.identity());
        source.renameTo(target);
        assertThat(target.identity()).isEqualTo(identity);
        assertFailsNaming(source, () -> source.renameTo(target));
        assertThat(text(target)).isEqualTo("new");

        StoragePath inner = folder().resolve("a");
        inner.createFolder();
        target.renameTo(inner.resolve("f"));
        inner.renameTo(folder().resolve("b"));
        assertThat(text(folder().resolve("b").resolve("f"))).isEqualTo("new");
        assertFolderHolds("b");
    }

    @Test
    void writesInPlace() {
        StoragePath file = file("f", "abcdef");
        if (lacks(WRITE_IN_PLACE, file::openOutput)) {
            return;
        }
        FileStatus before = file.status();
        try (OutputFile output = file.openOutput();
                InputFile input = file.openInput()) {
            assertThat(output.size()).isEqualTo(6);
            output.write(1, bytes("-XY").position(1));
            output.write(8, bytes("z"));
            output.sync();
            assertThat(text(file)).isEqualTo("aXYdef\0\0z");
            assertThat(input.size()).isEqualTo(9);
            assertThat(file.status().version()).isNotEqualTo(before.version());
            output.truncate(100);
            assertThat(output.size()).isEqualTo(9);
            output.truncate(2);
            output.write(4, bytes("q"));
        }
        assertThat(text(file)).isEqualTo("aX\0\0q");
        assertThat(file.identity()).isEqualTo(before.identity());
        StoragePath nowhere = folder().resolve("missing").resolve("f");
        assertFailsNaming(nowhere, nowhere::openOutput);
    }

    @Test
    void threadsAppendUnderTheFilesLock() {
        StoragePath file = folder().resolve("f");
        if (lacks(WRITE_IN_PLACE, file::openOutput)) {
            return;
        }
        ThreadRanks.run(THREADS, thread -> {
            try (OutputFile output = file.openOutput()) {
                assertThat(output.canLock()).isTrue();
                for (int round = 0; round < 50; round++) {
                    output.whileLocked(() -> {
                        long end = output.size();
                        LockSupport.parkNanos(10_000);
                        output.write(end, ByteBuffer.wrap(new byte[] {(byte) thread.rank()}));
                        return end;
                    });
                }
            }
        });
        byte[] written = file.readStart(1000);
        Arrays.sort(written);
        assertThat(written).hasSize(50 * THREADS);
        for (int i = 0; i < written.length; i++) {
            assertThat(written[i]).isEqualTo((byte) (i / 50));
        }
    }

    @Test
    void temporaryFilesAreApartAndLeaveNothing() {
        if (lacks(WRITE_IN_PLACE, folder()::openTemporary)) {
            return;
        }
        try (TemporaryFile first = folder().openTemporary();
                TemporaryFile second = folder().openTemporary()) {
            first.write(2, bytes("abc"));
            ByteBuffer read = ByteBuffer.allocate(9);
            first.read(1, read);
            assertThat(read.flip()).isEqualTo(bytes("\0abc"));
            assertThat(second.size()).isZero();
        }
        assertFolderHolds();
    }

    @Test
    void aLockHasOneHolder() {
        StoragePath file = folder().resolve("lock");
        assertThat(file.isUnlocked()).isFalse();
        if (lacks(LOCK, file::tryLock)) {
            assertThat(file("lock", "").isUnlocked()).isFalse();
            return;
        }
        HeldLock first = file.tryLock();
        assertThat(file.tryLock()).isNull();
        assertThat(file.isUnlocked()).isFalse();
        first.release();
        assertThat(file.isUnlocked()).isTrue();

        HeldLock second = file.tryLock();
        first.deleteAndRelease();
        assertThat(file.exists()).isTrue();
        assertThat(file.tryLock()).isNull();
        second.deleteAndRelease();
        assertFolderHolds();
    }

    @Test
    void releasingALockSparesAnotherFileOfItsName() {
        StoragePath file = folder().resolve("lock");
        if (lacks(LOCK, file::tryLock)) {
            return;
        }
        HeldLock lock = file.tryLock();
        write(file, bytes("another"));
        lock.deleteAndRelease();
        assertThat(text(file)).isEqualTo("another");
    }
}

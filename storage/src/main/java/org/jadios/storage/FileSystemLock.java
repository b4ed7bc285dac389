package org.jadios.storage;

import static org.jadios.storage.FileSystemStorage.failure;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The operating system's lock on a whole file. Where the file system has no locks, it keeps off only other threads of this
 * process.
 *
 * <p>POSIX drops a process's lock when the process closes <em>any</em> descriptor of the file. So a lock needs a file of
 * its own, and this class closes none that the process has locked.
 */
final class FileSystemLock implements HeldLock {
    /** The locked files by identity, since a hard link or a second mount gives one file several paths. */
    private static final Set<Object> HELD = new HashSet<>();

    private static final Duration STALE_NAME_RETRY = Duration.ofMillis(100);

    private final Path file;
    private final Object identity;
    private final FileChannel channel;
    /** The second opening that showed the locked file to be the one at the path. Closing it would drop the lock. */
    private final FileChannel witness;

    private boolean released;

    private FileSystemLock(Path file, Object identity, FileChannel channel, FileChannel witness) {
        this.file = file;
        this.identity = identity;
        this.channel = channel;
        this.witness = witness;
    }

    private static Object identityOf(Path file) {
        return new FileSystemPath(file).identity();
    }

    /** Takes the lock in a file whose folder exists, or returns null if it is taken . */
    static @Nullable HeldLock tryAcquire(Path given) {
        Path file = given.toAbsolutePath();
        for (long start = System.nanoTime(); ; WriterLock.pause(STALE_NAME_RETRY)) {
            try {
                synchronized (HELD) {
                    return HELD.contains(identityOf(file)) ? null : openAndLock(file);
                }
            } catch (IOException e) {
                // The last writer, on another host, may just have deleted a file whose name is still in this host's
                // cache.
                Duration limit = Host.of(new FileSystemPath(file)).cacheDelay();
                if (!FileSystemStorage.isStale(e) || System.nanoTime() - start > limit.toNanos()) {
                    throw failure("lock", given, e);
                }
            }
        }
    }

    private static @Nullable HeldLock openAndLock(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        HeldLock held = null;
        try {
            FileChannel witness = lock(file, channel);
            if (witness != null) {
                Object identity = identityOf(file);
                HELD.add(identity);
                held = new FileSystemLock(file, identity, channel, witness);
            }
            return held;
        } finally {
            if (held == null) {
                channel.close();
            }
        }
    }

    /** Returns the lock's {@link #witness}, which without locks is the channel itself, or null if the lock is taken. */
    private static @Nullable FileChannel lock(Path file, FileChannel channel) throws IOException {
        try {
            if (channel.tryLock() == null) {
                return null;
            }
        } catch (IOException e) {
            if (FileSystemStorage.isStale(e)) {
                throw e;
            }
            // There are no locks here.
            return channel.isOpen() ? channel : null;
        }
        return reopenIfLocked(file);
    }

    /**
     * Opens the file that is at the path now, if that is the one which this process has just locked, or returns null. The
     * last holder may have deleted the locked file since it was opened, and a lock on a deleted file keeps nobody off.
     * Java gives no identity of an open file, but it refuses a second lock on the same one.
     */
    private static @Nullable FileChannel reopenIfLocked(Path file) throws IOException {
        FileChannel again;
        try {
            again = FileChannel.open(file, StandardOpenOption.READ);
        } catch (NoSuchFileException deleted) {
            return null;
        }
        boolean same = false;
        try {
            again.tryLock(0, Long.MAX_VALUE, true);
        } catch (OverlappingFileLockException sameFile) {
            same = true;
        } finally {
            if (!same) {
                again.close();
            }
        }
        return same ? again : null;
    }

    static boolean isUnlocked(Path file) {
        synchronized (HELD) {
            if (HELD.contains(identityOf(file))) {
                return false;
            }
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ);
                    FileLock lock = channel.tryLock(0, Long.MAX_VALUE, true);
                    FileChannel witness = lock == null ? null : reopenIfLocked(file)) {
                return witness != null;
            } catch (IOException unknown) {
                return false;
            }
        }
    }

    @Override
    public void release() {
        release(false);
    }

    @Override
    public void deleteAndRelease() {
        release(true);
    }

    private void release(boolean delete) {
        synchronized (HELD) {
            if (released) {
                return;
            }
            released = true;
            HELD.remove(identity);
            try (channel;
                    witness) {
                if (delete && identity.equals(identityOf(file))) {
                    Files.deleteIfExists(file);
                }
            } catch (IOException e) {
                throw failure("unlock", file, e);
            }
        }
    }
}

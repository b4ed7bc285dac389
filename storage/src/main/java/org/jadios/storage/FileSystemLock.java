package org.jadios.storage;

import static org.jadios.storage.FileSystemStorage.failure;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The operating system's lock on a whole file. Where the file system has no locks, it keeps off only other threads of this
 * process.
 *
 * <p>POSIX drops a process's lock when the process closes <em>any</em> descriptor of the file. So a lock needs a file of
 * its own, and this class never opens one that the process has locked.
 */
final class FileSystemLock implements HeldLock {
    /** The locked files by identity, since a hard link or a second mount gives one file several paths. */
    private static final Set<Object> HELD = new HashSet<>();

    private final Path file;
    private final Object identity;
    private final FileChannel channel;
    private boolean released;

    private FileSystemLock(Path file, Object identity, FileChannel channel) {
        this.file = file;
        this.identity = identity;
        this.channel = channel;
    }

    private static Object identityOf(Path file) {
        return new FileSystemPath(file).identity();
    }

    /** Takes the lock in a file whose folder exists, or returns null if it is taken. */
    static @Nullable HeldLock tryAcquire(Path given) {
        Path file = given.toAbsolutePath();
        synchronized (HELD) {
            if (HELD.contains(identityOf(file))) {
                return null;
            }
            try {
                FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                Object opened = identityOf(file);
                // The last holder may have deleted the file meanwhile, and a lock on a deleted file keeps nobody off.
                if (tryLock(channel) && opened.equals(identityOf(file))) {
                    HELD.add(opened);
                    return new FileSystemLock(file, opened, channel);
                }
                channel.close();
                return null;
            } catch (IOException e) {
                throw failure("lock", given, e);
            }
        }
    }

    private static boolean tryLock(FileChannel channel) {
        try {
            return channel.tryLock() != null;
        } catch (IOException noLocksHere) {
            return channel.isOpen();
        }
    }

    static boolean isUnlocked(Path file) {
        synchronized (HELD) {
            if (HELD.contains(identityOf(file))) {
                return false;
            }
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ);
                    FileLock lock = channel.tryLock(0, Long.MAX_VALUE, true)) {
                return lock != null && Files.exists(file);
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
            try (channel) {
                if (delete && identity.equals(identityOf(file))) {
                    Files.deleteIfExists(file);
                }
            } catch (IOException e) {
                throw failure("unlock", file, e);
            }
        }
    }
}

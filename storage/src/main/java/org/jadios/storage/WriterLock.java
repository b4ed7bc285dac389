package org.jadios.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jadios.AdiosException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second writer off a dataset, by a lock on a file that exists from open to close. The system drops the lock
 * of a process that dies, so a lock file that nobody holds marks a dead writer. Where the file system has no locks,
 * only writers of the same process are kept off.
 *
 * <p>POSIX drops a process's lock when it closes <em>any</em> descriptor of the file. That is why the lock has a file
 * of its own, and why this process never opens one that it holds.
 */
public final class WriterLock implements AutoCloseable {
    /** A reader that asks whether the writer lives holds the lock for a moment. */
    private static final int ATTEMPTS = 10;

    /** By identity, since a hard link or a second mount gives one file several paths. */
    private static final Set<Object> HELD = new HashSet<>();

    private final Path file;
    private final Object identity;
    private final FileChannel channel;
    private boolean released;

    private WriterLock(Path file, Object identity, FileChannel channel) {
        this.file = file;
        this.identity = identity;
        this.channel = channel;
    }

    /** Takes the lock in the given file, whose folder must exist, or fails because the dataset has a live writer. */
    public static WriterLock acquire(Path lockFile, Path dataset) {
        try {
            Path file = real(lockFile);
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                synchronized (HELD) {
                    if (HELD.contains(Storage.identity(file))) {
                        break;
                    }
                    WriterLock lock = tryAcquire(file);
                    if (lock != null) {
                        HELD.add(lock.identity);
                        return lock;
                    }
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        } catch (IOException e) {
            throw Storage.failure("lock", dataset, e);
        }
        throw new AdiosException("another writer has " + dataset
                + " open. Ranks that write together give Adios.create their communicator");
    }

    /** Does a repair under the lock. Unless that returns true, a dead writer's mark stays. */
    public static boolean whileHolding(Path lockFile, Path dataset, BooleanSupplier repair) {
        boolean marked = abandoned(lockFile);
        WriterLock lock = acquire(lockFile, dataset);
        boolean done = false;
        try {
            done = repair.getAsBoolean();
            return done;
        } finally {
            lock.release(done || !marked);
        }
    }

    private static @Nullable WriterLock tryAcquire(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        Object opened = Storage.identity(file);
        boolean taken;
        try {
            taken = channel.tryLock() != null;
        } catch (IOException noLocksHere) {
            taken = channel.isOpen();
        }
        // A closing writer deletes the file, and a lock on a deleted file keeps nobody off.
        if (taken && opened.equals(Storage.identity(file))) {
            return new WriterLock(file, opened, channel);
        }
        channel.close();
        return null;
    }

    /** Returns whether the lock file is there and nobody holds it. False wherever that cannot be told. */
    public static boolean abandoned(Path lockFile) {
        synchronized (HELD) {
            try {
                Path file = real(lockFile);
                if (HELD.contains(Storage.identity(file))) {
                    return false;
                }
                try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ);
                        FileLock lock = channel.tryLock(0, Long.MAX_VALUE, true)) {
                    return lock != null && Files.exists(file);
                }
            } catch (IOException unknown) {
                return false;
            }
        }
    }

    private static Path real(Path file) throws IOException {
        Path absolute = file.toAbsolutePath();
        return Objects.requireNonNull(absolute.getParent()).toRealPath().resolve(absolute.getFileName());
    }

    /** Lets go as a dying process would: the file stays, and tells readers that the dataset was never closed. */
    public void abandon() {
        release(false);
    }

    @Override
    public void close() {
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
                // Unless somebody removed the dataset under its writer, and another writer has made it anew.
                if (delete && identity.equals(Storage.identity(file))) {
                    Files.deleteIfExists(file);
                }
            } catch (IOException e) {
                throw Storage.failure("unlock", file, e);
            }
        }
    }
}

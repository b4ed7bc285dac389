package org.jadios.storage;

import static org.jadios.storage.FileSystemStorage.failure;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.jadios.AdiosException;
import org.jspecify.annotations.Nullable;

/** A file system's {@link SequentialOutput}: a file that is written under a hidden name, and then renamed over its target. */
final class ReplacementFile implements SequentialOutput {
    /** The lock is held for one rename, so this much waiting means that its holder is stuck. */
    private static final Duration LOCK_WAIT = Duration.ofSeconds(30);

    private final Path targetFile;
    private final Path draftFile;
    private final StoragePath target;
    private final StoragePath draft;
    private final OutputFile output;
    private long size;

    ReplacementFile(Path file) {
        targetFile = file;
        draftFile = file.resolveSibling(".jadios-new-" + UUID.randomUUID());
        target = new FileSystemPath(targetFile);
        draft = new FileSystemPath(draftFile);
        output = draft.openOutput();
    }

    @Override
    public void write(ByteBuffer bytes) {
        long position = size;
        size += bytes.remaining();
        output.write(position, bytes);
    }

    @Override
    public void commit() {
        output.sync();
        rename();
    }

    private void rename() {
        output.close();
        draft.renameTo(target);
        Objects.requireNonNull(target.parent()).syncFolder();
    }

    /** Commits only if the target has the given version, or for null is missing. Callers take turns by a lock beside it. */
    boolean commitIfUnchanged(@Nullable Object version) {
        output.sync();
        HeldLock lock = FileWriterLock.await(target.resolveSibling("." + target.name() + ".replacing"), LOCK_WAIT);
        if (lock == null) {
            throw new AdiosException("Cannot replace " + target + ": another process does not finish replacing it");
        }
        try {
            FileStatus status = target.status();
            if (!Objects.equals(version, status == null ? null : status.version())) {
                return false;
            }
            if (status != null) {
                dateAfterTarget();
            }
            rename();
            return true;
        } finally {
            lock.deleteAndRelease();
        }
    }

    /** File systems reuse inodes and their clocks tick slowly, so an earlier version could otherwise come round again. */
    private void dateAfterTarget() {
        try {
            FileTime least = FileTime.from(
                    Files.getLastModifiedTime(targetFile).toInstant().plusMillis(1));
            if (Files.getLastModifiedTime(draftFile).compareTo(least) < 0) {
                Files.setLastModifiedTime(draftFile, least);
            }
        } catch (IOException e) {
            throw failure("replace", targetFile, e);
        }
    }

    @Override
    public void close() {
        try {
            output.close();
        } finally {
            draft.delete();
        }
    }
}

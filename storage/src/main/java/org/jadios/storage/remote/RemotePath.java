package org.jadios.storage.remote;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jadios.storage.FileStatus;
import org.jadios.storage.InputFile;
import org.jadios.storage.RangeConsumer;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** A path whose files are reached by requests. An implementation makes the requests, and gets caching and pinning from here. */
public interface RemotePath extends StoragePath {
    /** The user metadata, in S3's sense, that an object keeps for as long as it only grows. It is the object's identity. */
    String IDENTITY_METADATA = "jadios-id";

    /**
     * The answer to one request for a range.
     *
     * @param status that of the version from which the bytes came
     * @param bytes as many of those asked for as that version has, from position to limit
     */
    record Range(FileStatus status, ByteBuffer bytes) {}

    /**
     * Reads a range that is not empty from one version of the file, or returns null if there is no such file.
     *
     * @param buffers gives a buffer with just the number of bytes remaining that have come. It is asked again at a retry.
     */
    @Nullable
    Range readRange(long position, int length, IntFunction<ByteBuffer> buffers);

    /**
     * Like {@link InputFile#stream}, in one request.
     *
     * @param check is given the status of each reply's version before the consumer gets its bytes
     */
    default boolean streamRange(long position, int length, Consumer<FileStatus> check, RangeConsumer consumer) {
        return false;
    }

    /** Returns the status of the file, or null if there is none, without asking for a folder. */
    @Nullable
    FileStatus fileStatus();

    /** Returns whether there is a folder at this path, given that there is no file. */
    boolean probeFolder();

    /** Gives up what {@link #readRange} has kept on this host. */
    default void release() {}

    @Override
    @Nullable
    RemotePath parent();

    @Override
    RemotePath resolve(String name);

    @Override
    default RemotePath resolveSibling(String name) {
        return Objects.requireNonNullElse(parent(), this).resolve(name);
    }

    @Override
    default @Nullable FileStatus status() {
        FileStatus file = fileStatus();
        return file != null || !probeFolder() ? file : CachedPath.folderStatus(this);
    }

    @Override
    default boolean isFile() {
        return fileStatus() != null;
    }

    @Override
    default StoragePath cached() {
        return new CachedPath(this, new ReaderCache());
    }

    /** The file keeps the length that it has now. */
    @Override
    default InputFile openInput() {
        InputFile input = cached().openInput();
        long unused = input.size();
        return input;
    }

    @Override
    default byte[] readStart(int limit) {
        Range start = readRange(0, Math.max(1, limit), ByteBuffer::allocate);
        if (start == null) {
            throw CachedFile.notFound(this);
        }
        return Arrays.copyOf(
                start.bytes().array(), Math.min(limit, start.bytes().remaining()));
    }
}

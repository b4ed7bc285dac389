package org.jadios.spark.hadoop;

import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jadios.storage.FileStatus;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.remote.RemotePath;
import org.jspecify.annotations.Nullable;

/** A {@link HadoopPath} for one reader, which gets the cache of remote storages and keeps streams open between its reads. */
final class HadoopReadPath implements RemotePath {
    private final HadoopPath file;

    /** Shared by all paths that come from one. */
    private final Map<HadoopPath, HadoopStreams> streams;

    HadoopReadPath(HadoopPath file) {
        this(file, new ConcurrentHashMap<>());
    }

    private HadoopReadPath(HadoopPath file, Map<HadoopPath, HadoopStreams> streams) {
        this.file = file;
        this.streams = streams;
    }

    private HadoopReadPath wrap(StoragePath derived) {
        return new HadoopReadPath((HadoopPath) derived, streams);
    }

    @Override
    public @Nullable Range readRange(long position, int length, IntFunction<ByteBuffer> buffers) {
        // The start is also read only to tell a file's status, after which nothing would release the stream.
        if (position == 0) {
            try (HadoopStreams once = new HadoopStreams(file)) {
                return once.read(position, length, buffers);
            }
        }
        return streams.computeIfAbsent(file, HadoopStreams::new).read(position, length, buffers);
    }

    @Override
    public @Nullable FileStatus fileStatus() {
        // Whoever asks wants the present version from here on.
        release();
        FileStatus status = file.status();
        return status != null && status.type() == FileStatus.Type.FILE ? status : null;
    }

    @Override
    public boolean probeFolder() {
        return file.isFolder();
    }

    @Override
    public void release() {
        HadoopStreams open = streams.remove(file);
        if (open != null) {
            open.close();
        }
    }

    @Override
    public Storage storage() {
        return file.storage();
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public @Nullable RemotePath parent() {
        StoragePath parent = file.parent();
        return parent == null ? null : wrap(parent);
    }

    @Override
    public RemotePath resolve(String name) {
        return wrap(file.resolve(name));
    }

    @Override
    public List<StoragePath> list() {
        return file.list().stream().<StoragePath>map(this::wrap).toList();
    }

    @Override
    public URI toUri() {
        return file.toUri();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HadoopReadPath that && file.equals(that.file);
    }

    @Override
    public int hashCode() {
        return file.hashCode();
    }

    @Override
    public String toString() {
        return file.toString();
    }
}

package org.jadios.spark.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jadios.storage.FileStatus;
import org.jadios.storage.InputFile;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** A file or folder in one of Hadoop's file systems. */
record HadoopPath(HadoopStorage storage, Path path) implements StoragePath {
    @Override
    public String name() {
        return path.getName();
    }

    @Override
    public @Nullable StoragePath parent() {
        return path.isRoot() ? null : new HadoopPath(storage, path.getParent());
    }

    @Override
    public StoragePath resolve(String name) {
        // Hadoop would take a colon in a bare name for the end of a scheme.
        return new HadoopPath(storage, new Path(path, new Path(null, null, "./" + name)));
    }

    @Override
    public StoragePath resolveSibling(String name) {
        StoragePath parent = parent();
        return (parent == null ? this : parent).resolve(name);
    }

    @Override
    public URI toUri() {
        return path.toUri();
    }

    @Override
    public @Nullable FileStatus status() {
        org.apache.hadoop.fs.FileStatus status;
        try {
            status = storage.fileSystem().getFileStatus(path);
        } catch (FileNotFoundException e) {
            return null;
        } catch (IOException e) {
            throw HadoopStorage.failure("examine", this, e);
        }
        if (status.isDirectory()) {
            return new FileStatus(FileStatus.Type.FOLDER, 0, path, path);
        }
        String version = status.getModificationTime() + " " + status.getLen()
                + (status instanceof EtagSource tagged ? " " + tagged.getEtag() : "");
        // Only HDFS numbers its files. Elsewhere a file that has changed must count as another.
        return status instanceof HdfsFileStatus numbered
                ? new FileStatus(
                        FileStatus.Type.FILE,
                        status.getLen(),
                        numbered.getFileId(),
                        numbered.getFileId() + " " + version)
                : new FileStatus(FileStatus.Type.FILE, status.getLen(), version, version);
    }

    @Override
    public InputFile openInput() {
        return new HadoopReadPath(this).openInput();
    }

    @Override
    public StoragePath cached() {
        return new HadoopReadPath(this).cached();
    }

    @Override
    public List<StoragePath> list() {
        try {
            return Arrays.stream(storage.fileSystem().listStatus(path))
                    .map(entry -> resolve(entry.getPath().getName()))
                    .toList();
        } catch (IOException e) {
            throw HadoopStorage.failure("list", this, e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HadoopPath that && path.equals(that.path);
    }

    @Override
    public int hashCode() {
        return path.hashCode();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}

package org.jadios.spark.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jadios.storage.ByteSource;
import org.jadios.storage.FileStatus;
import org.jadios.storage.InputFile;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.Storage.Capability;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jadios.storage.Upload;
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
        DistributedFileSystem hdfs = storage.hdfs();
        return status instanceof HdfsFileStatus numbered
                ? new FileStatus(
                        FileStatus.Type.FILE,
                        status.getLen(),
                        hdfs == null ? numbered.getFileId() : HdfsUpload.identityOf(hdfs, numbered.getFileId()),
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
            if (e instanceof FileNotFoundException && storage.isObjectStore()) {
                return List.of();
            }
            throw HadoopStorage.failure("list", this, e);
        }
    }

    /** Returns the file system for a change that needs the capability. */
    private DistributedFileSystem hdfs(Capability needed) {
        require(needed);
        return Objects.requireNonNull(storage.hdfs());
    }

    @Override
    public SequentialOutput create() {
        return new HdfsFile(hdfs(Capability.CREATE), path);
    }

    @Override
    public Upload upload(@Nullable Object version, String identity) {
        return new HdfsUpload(hdfs(Capability.CONDITIONAL_REPLACE), this, version, identity);
    }

    @Override
    public boolean replaceIfUnchanged(@Nullable Object version, ByteBuffer content) {
        try (Upload upload = upload(version, StoredObject.newIdentity())) {
            return upload.commit(ByteSource.of(content)) != null;
        }
    }

    @Override
    public List<Upload.Unfinished> unfinishedUploads() {
        return HdfsUpload.leftIn(this);
    }

    @Override
    public void createFolder() {
        try {
            hdfs(Capability.CREATE).mkdirs(path);
        } catch (IOException e) {
            throw HadoopStorage.failure("create", this, e);
        }
    }

    @Override
    public void delete() {
        try {
            hdfs(Capability.CREATE).delete(path, HdfsUpload.isFolder(this));
        } catch (IOException e) {
            throw HadoopStorage.failure("delete", this, e);
        }
    }

    @Override
    public void renameTo(StoragePath target) {
        try {
            hdfs(Capability.RENAME).rename(path, ((HadoopPath) target).path, Options.Rename.OVERWRITE);
        } catch (IOException e) {
            throw HadoopStorage.failure("rename", this, e);
        }
    }

    /** A file of HDFS has the group of its folder, so only the permissions are copied. */
    @Override
    public void copyPermissionsFrom(StoragePath model) {
        try {
            DistributedFileSystem hdfs = hdfs(Capability.CREATE);
            FsPermission wanted = hdfs.getFileStatus(((HadoopPath) model).path).getPermission();
            hdfs.setPermission(path, new FsPermission(wanted.toShort() | 0200));
        } catch (IOException e) {
            throw HadoopStorage.failure("set the permissions of", this, e);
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
        return HadoopStorage.withoutPasswords(path.toString());
    }
}

package org.jadios.s3;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jadios.UsageException;
import org.jadios.storage.ByteSource;
import org.jadios.storage.FileStatus;
import org.jadios.storage.ObjectOutput;
import org.jadios.storage.RangeConsumer;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jadios.storage.Upload;
import org.jadios.storage.remote.RemotePath;
import org.jspecify.annotations.Nullable;

/** A key in a bucket, or the prefix of some. The bucket itself has the empty key. */
record S3Path(Storage storage, S3Connection connection, String bucket, String key) implements RemotePath {
    /** Returns how the keys in this folder begin. */
    String prefix() {
        return key.isEmpty() ? "" : key + "/";
    }

    @Override
    public String name() {
        return key.substring(key.lastIndexOf('/') + 1);
    }

    @Override
    public @Nullable S3Path parent() {
        return key.isEmpty() ? null : withKey(key.substring(0, Math.max(0, key.lastIndexOf('/'))));
    }

    /** Dots mean what they mean in a file system, so that a copy of the bucket has the same names. */
    @Override
    public S3Path resolve(String name) {
        S3Path path = this;
        for (String part : name.split("/", -1)) {
            if (part.equals("..")) {
                path = Objects.requireNonNullElse(path.parent(), path);
            } else if (!part.isEmpty() && !part.equals(".")) {
                path = withKey(path.prefix() + part);
            }
        }
        return path;
    }

    private S3Path withKey(String other) {
        return new S3Path(storage, connection, bucket, other);
    }

    @Override
    public @Nullable FileStatus fileStatus() {
        return key.isEmpty() ? null : S3Reads.head(this);
    }

    @Override
    public boolean probeFolder() {
        return S3Reads.hasEntries(this) || key.isEmpty();
    }

    @Override
    public @Nullable Range readRange(long position, int length, IntFunction<ByteBuffer> buffers) {
        return key.isEmpty() ? null : S3Reads.get(this, position, length, buffers);
    }

    @Override
    public boolean streamRange(long position, int length, Consumer<FileStatus> check, RangeConsumer consumer) {
        return S3Reads.stream(this, position, length, check, consumer);
    }

    @Override
    public Map<String, Long> fileSizes() {
        Map<String, Long> sizes = S3Reads.list(this);
        sizes.values().removeIf(size -> size < 0);
        return sizes;
    }

    @Override
    public void checkReaches(String endpoint, StoragePath saidBy) {
        String server = endpoint.replaceFirst("^([^/]*//)?(?:.*@)?([^/?#]*).*", "$1$2");
        if (connection.namedEndpoint().isEmpty()
                && !server.isEmpty()
                && !server.matches(".*\\.amazonaws\\.com(:443)?")) {
            throw new UsageException(("%s names the server %s. jadios sends credentials only to one that you name:"
                            + " if you trust it, set AWS_ENDPOINT_URL to it")
                    .formatted(saidBy, server));
        }
    }

    @Override
    public List<StoragePath> list() {
        return S3Reads.list(this).keySet().stream()
                .<StoragePath>map(name -> withKey(prefix() + name))
                .toList();
    }

    @Override
    public SequentialOutput create() {
        return ObjectOutput.sequential(this, S3Upload.unconditional(this));
    }

    @Override
    public void delete() {
        S3Writes.delete(this);
    }

    @Override
    public boolean replaceIfUnchanged(@Nullable Object version, ByteBuffer content) {
        try (Upload upload = upload(version, StoredObject.newIdentity())) {
            return upload.commit(ByteSource.of(content)) != null;
        }
    }

    @Override
    public Upload upload(@Nullable Object version, String identity) {
        return S3Upload.replacing(this, version, identity);
    }

    @Override
    public List<Upload.Unfinished> unfinishedUploads() {
        return S3Writes.unfinishedUploads(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof S3Path that
                && connection.equals(that.connection)
                && bucket.equals(that.bucket)
                && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @Override
    public String toString() {
        return "s3://" + bucket + "/" + key;
    }
}

package org.jadios.s3;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jadios.UnsupportedException;
import org.jadios.storage.ByteSource;
import org.jadios.storage.StoredObject;
import org.jadios.storage.Upload;
import org.jadios.storage.remote.RemotePath;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * A new content for an object, sent by one PUT or as a multipart upload. Each carries a mark of its own in the object's metadata.
 * If a commit is refused, that tells whether an earlier attempt, whose reply was lost, is the cause.
 */
final class S3Upload implements Upload {
    private static final String MARK = "jadios-write";

    private final S3Path file;
    private final @Nullable String ifMatch;
    private final @Nullable String ifNoneMatch;
    private final String mark = UUID.randomUUID().toString();
    private final Map<String, String> metadata;

    /** The ETags of the parts, by S3's numbers, which start at 1. */
    private final SortedMap<Integer, String> parts = new ConcurrentSkipListMap<>();

    private @Nullable String uploadId;
    private boolean ended;

    private S3Upload(S3Path file, @Nullable String ifMatch, @Nullable String ifNoneMatch, String identity) {
        this.file = file;
        this.ifMatch = ifMatch;
        this.ifNoneMatch = ifNoneMatch;
        metadata = Map.of(RemotePath.IDENTITY_METADATA, identity, MARK, mark);
    }

    /** Starts to replace the given version, or for null to create the object. */
    static S3Upload replacing(S3Path file, @Nullable Object version, String identity) {
        return new S3Upload(file, version == null ? null : version.toString(), version == null ? "*" : null, identity);
    }

    /** Starts to replace whatever is there. */
    static S3Upload unconditional(S3Path file) {
        return new S3Upload(file, null, null, StoredObject.newIdentity());
    }

    @Override
    public @Nullable Object commit(ByteSource content) {
        return commitBy(client -> client.putObject(
                        request -> request.bucket(file.bucket())
                                .key(file.key())
                                .metadata(metadata)
                                .ifMatch(ifMatch)
                                .ifNoneMatch(ifNoneMatch),
                        bodyOf(content))
                .eTag());
    }

    private static RequestBody bodyOf(ByteSource content) {
        return RequestBody.fromContentProvider(
                () -> new SourceStream(content), content.size(), "application/octet-stream");
    }

    private @Nullable String commitBy(Function<S3Client, @Nullable String> request) {
        String version = S3Requests.send("write", file, client -> {
            try {
                return Objects.requireNonNullElse(request.apply(client), "");
            } catch (S3Exception e) {
                if (e.statusCode() == 501) {
                    throw new UnsupportedException(
                            "Cannot write " + file
                                    + ": the store does not implement conditional writes. Write to a file system, and copy the dataset");
                }
                // 404 is the answer if the object is gone, and if the upload has been completed already.
                if (e.statusCode() == 412 || S3Requests.isMissingKey(e)) {
                    return "";
                }
                throw e;
            }
        });
        return version.isEmpty() ? ownVersion() : version;
    }

    /** Returns the object's version if it is from this upload, and otherwise null. */
    private @Nullable String ownVersion() {
        return S3Requests.<@Nullable String>send("examine", file, client -> {
            try {
                var head = client.headObject(
                        request -> request.bucket(file.bucket()).key(file.key()));
                return head.metadata().containsValue(mark) ? head.eTag() : null;
            } catch (S3Exception e) {
                if (S3Requests.isMissingKey(e)) {
                    return null;
                }
                throw e;
            }
        });
    }

    private synchronized String uploadId() {
        if (uploadId == null) {
            uploadId = S3Requests.send(
                    "write",
                    file,
                    client -> given(client.createMultipartUpload(request -> request.bucket(file.bucket())
                                    .key(file.key())
                                    .metadata(metadata))
                            .uploadId()));
        }
        return uploadId;
    }

    private static String given(@Nullable String field) throws IOException {
        if (field == null || field.isEmpty()) {
            throw new IOException("the reply is incomplete");
        }
        return field;
    }

    @Override
    public void sendPart(int number, ByteSource content) {
        String id = uploadId();
        parts.put(
                number + 1,
                S3Requests.send(
                        "write",
                        file,
                        client -> given(client.uploadPart(
                                        request -> request.bucket(file.bucket())
                                                .key(file.key())
                                                .uploadId(id)
                                                .partNumber(number + 1),
                                        bodyOf(content))
                                .eTag())));
    }

    @Override
    public void copyPart(int number, long position, long length) {
        // The commit has the condition. SeaweedFS refuses a true one here, for a source that was itself put together
        // from copies.
        String id = uploadId();
        parts.put(number + 1, S3Requests.send("extend", file, client -> {
            var copied = client.uploadPartCopy(request -> request.sourceBucket(file.bucket())
                            .sourceKey(file.key())
                            .copySourceRange("bytes=" + position + "-" + (position + length - 1))
                            .destinationBucket(file.bucket())
                            .destinationKey(file.key())
                            .uploadId(id)
                            .partNumber(number + 1))
                    .copyPartResult();
            return given(copied == null ? null : copied.eTag());
        }));
    }

    @Override
    public @Nullable Object commitParts() {
        String id = uploadId();
        List<CompletedPart> list = new ArrayList<>();
        parts.forEach((number, tag) ->
                list.add(CompletedPart.builder().partNumber(number).eTag(tag).build()));
        String version = commitBy(client -> client.completeMultipartUpload(request -> request.bucket(file.bucket())
                        .key(file.key())
                        .uploadId(id)
                        .multipartUpload(upload -> upload.parts(list))
                        .ifMatch(ifMatch)
                        .ifNoneMatch(ifNoneMatch))
                .eTag());
        ended = version != null;
        return version;
    }

    @Override
    public synchronized void close() {
        if (uploadId != null && !ended) {
            ended = true;
            S3Writes.abort(file, uploadId);
        }
    }

    /** The SDK asks for a new stream for each attempt, and to sign the body. */
    private static final class SourceStream extends InputStream {
        private final ByteSource source;
        private final long size;
        private long position;

        SourceStream(ByteSource source) {
            this.source = source;
            size = source.size();
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            int count = (int) Math.min(length, size - position);
            if (count == 0) {
                return length == 0 ? 0 : -1;
            }
            source.read(position, ByteBuffer.wrap(into, offset, count));
            position += count;
            return count;
        }
    }
}

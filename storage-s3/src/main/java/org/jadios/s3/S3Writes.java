package org.jadios.s3;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.UUID;
import org.jadios.storage.FileStatus;
import org.jadios.storage.remote.RemotePath;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The requests that change one object at a stroke. */
final class S3Writes {
    private S3Writes() {}

    /** Returns the user metadata of an object that has a new identity. */
    static Map<String, String> newIdentity() {
        return Map.of(RemotePath.IDENTITY_METADATA, UUID.randomUUID().toString());
    }

    static void delete(S3Path file) {
        S3Requests.send(
                "delete",
                file,
                client -> client.deleteObject(
                        request -> request.bucket(file.bucket()).key(file.key())));
    }

    static boolean replaceIfUnchanged(S3Path file, @Nullable Object version, ByteBuffer content) {
        Map<String, String> metadata = newIdentity();
        RequestBody body = RequestBody.fromRemainingByteBuffer(content);
        return S3Requests.send("write", file, client -> {
            try {
                client.putObject(
                        request -> request.bucket(file.bucket())
                                .key(file.key())
                                .metadata(metadata)
                                .ifMatch(version == null ? null : version.toString())
                                .ifNoneMatch(version == null ? "*" : null),
                        body);
                return true;
            } catch (S3Exception e) {
                if (e.statusCode() != 412 && !S3Requests.isMissingKey(e)) {
                    throw e;
                }
                // An earlier attempt may have succeeded, and its reply been lost.
                FileStatus now = file.fileStatus();
                return now != null && metadata.containsValue(now.identity().toString());
            }
        });
    }
}

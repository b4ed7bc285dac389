package org.jadios.s3;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jadios.storage.FileStatus;
import org.jadios.storage.RangeConsumer;
import org.jadios.storage.remote.RangeReply;
import org.jadios.storage.remote.RemotePath;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The requests that change nothing. */
final class S3Reads {
    private S3Reads() {}

    static @Nullable FileStatus head(S3Path file) {
        return S3Requests.send("examine", file, client -> {
            try {
                HeadObjectResponse head = client.headObject(
                        request -> request.bucket(file.bucket()).key(file.key()));
                SdkHttpResponse reply = head.sdkHttpResponse();
                long size = RangeReply.lengthOf(reply::firstMatchingHeader);
                if (size < 0) {
                    throw new IOException("the reply has no Content-Length");
                }
                return RangeReply.statusOf(reply::firstMatchingHeader, size);
            } catch (S3Exception e) {
                if (S3Requests.isMissingKey(e)) {
                    return null;
                }
                throw e;
            }
        });
    }

    static RemotePath.@Nullable Range get(S3Path file, long position, int length, IntFunction<ByteBuffer> buffers) {
        return S3Requests.send("read", file, client -> {
            ResponseInputStream<GetObjectResponse> body;
            try {
                body = open(client, file, position, length);
            } catch (S3Exception e) {
                if (e.statusCode() == 416) {
                    return RangeReply.beyondTheEnd(head(file), position, buffers);
                }
                if (S3Requests.isMissingKey(e)) {
                    return null;
                }
                throw e;
            }
            return read(body, position, length, buffers);
        });
    }

    private static RemotePath.Range read(
            ResponseInputStream<GetObjectResponse> body, long position, int length, IntFunction<ByteBuffer> buffers)
            throws IOException {
        boolean whole = false;
        try {
            SdkHttpResponse reply = body.response().sdkHttpResponse();
            RangeReply head = RangeReply.of(reply::firstMatchingHeader, position, length);
            if (head.start() != position) {
                throw new IOException("the server ignores the range that was asked for");
            }
            ByteBuffer bytes = RangeReply.fill(buffers.apply((int) Math.min(length, head.length())), body);
            whole = head.length() <= length;
            return new RemotePath.Range(head.status(), bytes);
        } finally {
            end(body, whole);
        }
    }

    /** Closing reads the rest of a body, to save the connection. */
    private static void end(ResponseInputStream<GetObjectResponse> body, boolean whole) throws IOException {
        if (whole) {
            body.close();
        } else {
            body.abort();
        }
    }

    static boolean stream(S3Path file, long position, int length, Consumer<FileStatus> check, RangeConsumer consumer) {
        return S3Requests.send("read", file, client -> {
            ResponseInputStream<GetObjectResponse> body;
            try {
                body = open(client, file, position, length);
            } catch (S3Exception e) {
                if (e.statusCode() == 416 || S3Requests.isMissingKey(e)) {
                    return false;
                }
                throw e;
            }
            boolean whole = false;
            try {
                whole = RangeReply.of(body.response().sdkHttpResponse()::firstMatchingHeader, position, length)
                        .pass(position, length, body, check, consumer);
                return whole;
            } finally {
                end(body, whole);
            }
        });
    }

    private static ResponseInputStream<GetObjectResponse> open(
            S3Client client, S3Path file, long position, int length) {
        return client.getObject(
                request -> request.bucket(file.bucket()).key(file.key()).range(RangeReply.header(position, length)));
    }

    /** Returns whether any key begins with the folder's. */
    static boolean hasEntries(S3Path folder) {
        return S3Requests.send(
                "list",
                folder,
                client -> !client.listObjectsV2(request -> request.bucket(folder.bucket())
                                .prefix(folder.prefix())
                                .maxKeys(1))
                        .contents()
                        .isEmpty());
    }

    /** Returns the names in a folder, each with its size, or -1 if it is a folder. */
    static Map<String, Long> list(S3Path folder) {
        Map<String, Long> names = new LinkedHashMap<>();
        for (String token = ""; token != null; ) {
            String from = token.isEmpty() ? null : token;
            ListObjectsV2Response page = S3Requests.send(
                    "list",
                    folder,
                    client -> client.listObjectsV2(request -> request.bucket(folder.bucket())
                            .prefix(folder.prefix())
                            .delimiter("/")
                            .continuationToken(from)));
            int start = folder.prefix().length();
            page.commonPrefixes()
                    .forEach(below ->
                            names.putIfAbsent(below.prefix().substring(start).replace("/", ""), -1L));
            page.contents().forEach(object -> names.put(object.key().substring(start), object.size()));
            token = Boolean.TRUE.equals(page.isTruncated()) ? page.nextContinuationToken() : null;
        }
        // Some tools mark a folder by an empty object whose key ends in a slash.
        names.remove("");
        return names;
    }
}

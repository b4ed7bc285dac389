package org.jadios.benchmarks.remote;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.FileTransformerConfiguration;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/**
 * Moves one object in parallel with the AWS SDK alone, in two ways: by its multipart client, on which its transfer manager runs, and
 * by threads that each move a part with its plain client. Neither computes checksums.
 */
final class SdkTransfers implements AutoCloseable {
    private static final int PART = 8 << 20;

    private final String bucket;
    private final String key;
    private final S3Client plain;
    private final S3AsyncClient multipart;
    private final ExecutorService threads;

    SdkTransfers(URI endpoint, String bucket, String key, int threadCount) {
        threads = Executors.newFixedThreadPool(threadCount);
        this.bucket = bucket;
        this.key = key;
        plain = S3Client.builder()
                .httpClientBuilder(
                        Apache5HttpClient.builder().maxConnections(threadCount).expectContinueEnabled(false))
                .endpointOverride(endpoint)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
                .build();
        multipart = S3AsyncClient.builder()
                .multipartEnabled(true)
                .endpointOverride(endpoint)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .build();
    }

    void uploadByMultipartClient(byte[] bytes) {
        multipart
                .putObject(request -> request.bucket(bucket).key(key), AsyncRequestBody.fromBytesUnsafe(bytes))
                .join();
    }

    /** Only into a file does that client fetch parts in parallel. */
    void downloadByMultipartClient(Path file) {
        multipart
                .getObject(
                        request -> request.bucket(bucket).key(key),
                        AsyncResponseTransformer.toFile(
                                file, FileTransformerConfiguration.defaultCreateOrReplaceExisting()))
                .join();
    }

    void uploadByThreads(byte[] bytes) {
        String upload = plain.createMultipartUpload(
                        request -> request.bucket(bucket).key(key))
                .uploadId();
        List<CompletedPart> parts = forEachPart(bytes, (at, length) -> {
            int number = at / PART + 1;
            String tag = plain.uploadPart(
                            request -> request.bucket(bucket)
                                    .key(key)
                                    .uploadId(upload)
                                    .partNumber(number),
                            RequestBody.fromContentProvider(
                                    () -> new ByteArrayInputStream(bytes, at, length),
                                    length,
                                    "application/octet-stream"))
                    .eTag();
            return CompletedPart.builder().partNumber(number).eTag(tag).build();
        });
        plain.completeMultipartUpload(
                request -> request.bucket(bucket).key(key).uploadId(upload).multipartUpload(all -> all.parts(parts)));
    }

    void downloadByThreads(byte[] into) {
        forEachPart(into, (at, length) -> {
            String range = "bytes=" + at + "-" + (at + length - 1);
            try (InputStream body =
                    plain.getObject(request -> request.bucket(bucket).key(key).range(range))) {
                return body.readNBytes(into, at, length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private <T> List<T> forEachPart(byte[] bytes, BiFunction<Integer, Integer, T> move) {
        List<CompletableFuture<T>> parts = IntStream.iterate(0, at -> at < bytes.length, at -> at + PART)
                .mapToObj(at ->
                        CompletableFuture.supplyAsync(() -> move.apply(at, Math.min(PART, bytes.length - at)), threads))
                .toList();
        return parts.stream().map(CompletableFuture::join).toList();
    }

    @Override
    public void close() {
        threads.shutdown();
        plain.close();
        multipart.close();
    }
}

package org.jadios.s3;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jadios.storage.remote.Retries;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** The process's client for one endpoint. It is built at the first request, and its connections are shared by all datasets. */
final class S3Connection {
    private static final int CONNECTIONS = 256;

    /** The SDK's settings that a running program can change. Credentials are looked up for each request. */
    private static final List<String> PROPERTIES =
            List.of("aws.endpointUrlS3", "aws.endpointUrl", "aws.region", "aws.profile");

    private static final Map<List<String>, S3Connection> ALL = new ConcurrentHashMap<>();

    private final String endpoint;
    private @Nullable S3Client client;

    private S3Connection(List<String> settings) {
        endpoint = settings.get(0).isEmpty() ? settings.get(1) : settings.get(0);
    }

    static S3Connection ofCurrentSettings() {
        List<String> settings =
                PROPERTIES.stream().map(name -> System.getProperty(name, "")).toList();
        return ALL.computeIfAbsent(settings, S3Connection::new);
    }

    synchronized S3Client client() {
        if (client == null) {
            client = build();
        }
        return client;
    }

    /** Returns the endpoint that the user has named, if it is not Amazon's. */
    Optional<URI> namedEndpoint() {
        return client().serviceClientConfiguration().endpointOverride();
    }

    private S3Client build() {
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder()
                        .maxConnections(CONNECTIONS)
                        // Waiting for "100 Continue" would cost each part a round trip.
                        .expectContinueEnabled(false)
                        .connectionTimeout(Retries.CONNECT_TIMEOUT)
                        .connectionAcquisitionTimeout(Retries.SILENCE_TIMEOUT)
                        .socketTimeout(Retries.SILENCE_TIMEOUT))
                // The SDK would repeat a conditional write whose reply was lost, and report a conflict with itself.
                .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry()))
                // Not all servers take the SDK's trailing checksums.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                // Without TLS a body is signed, and in one piece that takes less work than in chunks.
                .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
                .region(region());
        if (!endpoint.isEmpty()) {
            builder.endpointOverride(URI.create(endpoint));
        }
        // Only a built client tells whether the environment or a profile names an endpoint.
        try (S3Client trial = builder.build()) {
            boolean isAmazon =
                    trial.serviceClientConfiguration().endpointOverride().isEmpty();
            return builder.forcePathStyle(!isAmazon)
                    .crossRegionAccessEnabled(isAmazon)
                    .build();
        }
    }

    private static Region region() {
        try {
            return new DefaultAwsRegionProviderChain().getRegion();
        } catch (SdkClientException noneIsSet) {
            // Amazon then redirects to the bucket's own, and other servers take this one.
            return Region.US_EAST_1;
        }
    }
}

package org.jadios.tests.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.tests.support.Tools;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * SeaweedFS on loopback, with made-up keys: one server for all tests of a JVM, which ends with it. A test takes a bucket's
 * folder of its own.
 */
public final class S3Server {
    public static final String KEY = "madeupaccesskey";
    public static final String SECRET = "madeupsecretkey";
    public static final String BUCKET = "runs";

    private static final String ENDPOINT_PROPERTY = "aws.endpointUrlS3";

    private static @Nullable S3Server running;

    private final int port;

    private S3Server(Process script) throws IOException {
        String line = script.inputReader(UTF_8).readLine();
        assertThat(line).as("the port of the S3 server").containsOnlyDigits();
        port = Integer.parseInt(line);
    }

    /** Returns the server, which the first call starts. From then on, {@code s3://} means it in this JVM. */
    public static synchronized S3Server get() {
        if (running == null) {
            Tools.installed("seaweedfs", "weed");
            Tools.onPath("curl");
            try {
                running = new S3Server(
                        new ProcessBuilder(Tools.root().resolve(".ci/s3-server").toString(), KEY, SECRET, BUCKET)
                                .redirectErrorStream(true)
                                .start());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            System.setProperty("aws.accessKeyId", KEY);
            System.setProperty("aws.secretAccessKey", SECRET);
            System.setProperty("aws.region", "us-east-1");
            System.setProperty("aws.disableEc2Metadata", "true");
            System.setProperty(ENDPOINT_PROPERTY, running.endpoint());
        }
        return running;
    }

    public int port() {
        return port;
    }

    public String endpoint() {
        return "http://127.0.0.1:" + port;
    }

    /** Returns a client of the SDK's own, which the caller closes. */
    public S3Client client() {
        return S3Client.builder()
                .endpointOverride(URI.create(endpoint()))
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .build();
    }

    /** Returns the words that run a command with {@code s3://} meaning this server. */
    public List<String> env() {
        return List.of(
                "env",
                "AWS_ACCESS_KEY_ID=" + KEY,
                "AWS_SECRET_ACCESS_KEY=" + SECRET,
                "AWS_REGION=us-east-1",
                "AWS_EC2_METADATA_DISABLED=true",
                "AWS_ENDPOINT_URL=" + endpoint());
    }

    /** Returns a folder of the bucket that has no keys yet. */
    public Path newFolder() {
        return at(endpoint(), "s3://" + BUCKET + "/" + UUID.randomUUID());
    }

    /** Returns the same key as reached through a proxy. */
    public Path through(FaultyProxy proxy, Path path) {
        return at(proxy.url(), path.toString());
    }

    private synchronized Path at(String otherEndpoint, String url) {
        System.setProperty(ENDPOINT_PROPERTY, otherEndpoint);
        try {
            return Adios.path(url);
        } finally {
            System.setProperty(ENDPOINT_PROPERTY, endpoint());
        }
    }

    /** Copies a local file or folder to a key or prefix, with the SDK alone, and returns that. */
    public Path upload(Path local, Path target) throws IOException {
        try (S3Client client = client();
                Stream<Path> files = Files.walk(local)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String key = keyOf(target.resolve(local.relativize(file).toString()));
                client.putObject(request -> request.bucket(BUCKET).key(key), file);
            }
        }
        return target;
    }

    /** Copies a key, or all that have a prefix, to a new local file or folder, with the SDK alone, and returns that. */
    public Path download(Path source, Path local) throws IOException {
        String prefix = keyOf(source);
        try (S3Client client = client()) {
            for (S3Object object : client.listObjectsV2Paginator(
                            request -> request.bucket(BUCKET).prefix(prefix))
                    .contents()) {
                String rest = object.key().substring(prefix.length());
                if (rest.isEmpty() || rest.startsWith("/")) {
                    Path file = Path.of(local + rest);
                    Files.createDirectories(file.getParent());
                    client.getObject(request -> request.bucket(BUCKET).key(object.key()), file);
                }
            }
        }
        return local;
    }

    public static String keyOf(Path path) {
        return path.getRoot().relativize(path).toString();
    }
}

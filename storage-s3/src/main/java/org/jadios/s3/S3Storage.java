package org.jadios.s3;

import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jadios.UsageException;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;

/** Serves {@code s3://bucket/key}, with the credentials, region and endpoint that the AWS SDK finds. */
public final class S3Storage implements Storage {
    @Override
    public String scheme() {
        return "s3";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.LIST, Capability.CREATE, Capability.CONDITIONAL_REPLACE);
    }

    /** The figures are Amazon's advice for one region: tens of milliseconds a request, and a connection for each 90 MB/s. */
    @Override
    public Costs costs() {
        return new Costs(Duration.ofMillis(25), 90_000_000, 64);
    }

    @Override
    public StoragePath path(URI location) {
        String bucket = Objects.requireNonNullElse(location.getAuthority(), "");
        if (!bucket.matches("[\\w.-]+") || location.getRawQuery() != null || location.getRawFragment() != null) {
            throw new UsageException(
                    "An S3 URL is s3://bucket/key and no more. Credentials come from AWS_ACCESS_KEY_ID and"
                            + " AWS_SECRET_ACCESS_KEY or a profile, and a server's address from AWS_ENDPOINT_URL");
        }
        return new S3Path(this, S3Connection.ofCurrentSettings(), bucket, "").resolve(location.getPath());
    }
}

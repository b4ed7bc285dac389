package org.jadios.storage.http;

import java.net.URI;
import java.time.Duration;
import java.util.Set;
import org.jadios.UsageException;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;

/** A web server, which gives ranges of files and nothing else. */
abstract class WebStorage implements Storage {
    @Override
    public Set<Capability> capabilities() {
        return Set.of();
    }

    /** Fewer requests at a time than on S3, since a web server is one machine, and somebody else's. */
    @Override
    public Costs costs() {
        return new Costs(Duration.ofMillis(20), 50_000_000, 16);
    }

    @Override
    public StoragePath path(URI location) {
        if (location.getHost() == null) {
            throw new UsageException("%s://... is not a valid URL: it has no valid host".formatted(scheme()));
        }
        return HttpPath.of(this, location);
    }
}

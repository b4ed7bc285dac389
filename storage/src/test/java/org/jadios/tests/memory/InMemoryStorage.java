package org.jadios.tests.memory;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;

/**
 * A storage for tests that keeps its files in the heap. It is written as a user's would be: outside the library's
 * packages, and listed in {@code META-INF/services}. All instances see the same files.
 */
public final class InMemoryStorage implements Storage {
    static final String SCHEME = "memory";

    private final Set<Capability> capabilities;

    /** Creates a storage that can do everything. */
    public InMemoryStorage() {
        this(Set.of(Capability.values()));
    }

    /** Creates a storage that can only do some things. */
    public InMemoryStorage(Set<Capability> capabilities) {
        this.capabilities = Set.copyOf(capabilities);
    }

    /** Returns a path with the given absolute name, which leads to this storage and allows no other file access. */
    public static Path pathNamed(Path name) {
        return NameOnlyFileSystem.INSTANCE.wrap(name);
    }

    /** Frees a folder and all that is below it. */
    public static void deleteAll(Path folder) {
        InMemoryPath.deleteAll(Path.of(folder.toString()));
    }

    @Override
    public String scheme() {
        return SCHEME;
    }

    @Override
    public Set<Capability> capabilities() {
        return capabilities;
    }

    @Override
    public Costs costs() {
        return new Costs(Duration.ofNanos(100), 10_000_000_000L);
    }

    @Override
    public StoragePath path(URI location) {
        return new InMemoryPath(this, Path.of(location.getPath()));
    }
}

package org.jadios.storage;

import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The file system of a {@link BridgedPath}: one bucket or one web server. */
final class BridgedFileSystem extends FileSystem {
    private final StoragePath root;

    BridgedFileSystem(StoragePath root) {
        this.root = root;
    }

    @Override
    public FileSystemProvider provider() {
        return new BridgedProvider(root.storage().scheme());
    }

    @Override
    public Path getPath(String first, String... more) {
        return new BridgedPath(root)
                .parse(first.isEmpty() ? String.join("/", more) : first + "/" + String.join("/", more));
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return !root.storage().capabilities().contains(Storage.Capability.CREATE);
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return List.of(new BridgedPath(root));
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return List.of();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of("basic");
    }

    @Override
    public PathMatcher getPathMatcher(String pattern) {
        throw new UnsupportedOperationException();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw new UnsupportedOperationException();
    }

    @Override
    public WatchService newWatchService() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BridgedFileSystem that && root.equals(that.root);
    }

    @Override
    public int hashCode() {
        return root.hashCode();
    }
}

package org.jadios.storage;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Files} can do with a {@link BridgedPath}: tell what is there, list a folder, and delete.
 * A request that fails throws an {@link AdiosException}, so that {@code Files.exists} never takes an outage for absence.
 */
final class BridgedProvider extends FileSystemProvider {
    private final String scheme;

    BridgedProvider(String scheme) {
        this.scheme = scheme;
    }

    private static FileStatus statusOf(Path path) throws NoSuchFileException {
        FileStatus status = StoragePath.of(path).status();
        if (status == null) {
            throw new NoSuchFileException(path.toString());
        }
        return status;
    }

    private UnsupportedOperationException unsupported() {
        return new UnsupportedOperationException("jadios does not offer that on " + scheme + "://");
    }

    @Override
    public String getScheme() {
        return scheme;
    }

    @Override
    public Path getPath(URI location) {
        return StoragePath.of(location).toPath();
    }

    @Override
    public FileSystem getFileSystem(URI location) {
        return getPath(location).getFileSystem();
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws NoSuchFileException {
        statusOf(path);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws NoSuchFileException {
        if (type != BasicFileAttributes.class) {
            throw unsupported();
        }
        return type.cast(new Attributes(statusOf(path)));
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) {
        throw unsupported();
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> entries = new ArrayList<>();
        for (StoragePath entry : StoragePath.of(folder).list()) {
            if (filter.accept(entry.toPath())) {
                entries.add(entry.toPath());
            }
        }
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return entries.iterator();
            }

            @Override
            public void close() {}
        };
    }

    /** Folders need no creating where there is a file below. */
    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) {
        StoragePath.of(folder).createFolder();
    }

    @Override
    public void delete(Path path) throws NoSuchFileException {
        statusOf(path);
        StoragePath.of(path).delete();
    }

    @Override
    public boolean isSameFile(Path one, Path other) {
        return one.equals(other);
    }

    @Override
    public boolean isHidden(Path path) {
        return false;
    }

    @Override
    public <V extends FileAttributeView> @Nullable V getFileAttributeView(
            Path path, Class<V> type, LinkOption... options) {
        return null;
    }

    @Override
    public FileSystem newFileSystem(URI location, Map<String, ?> environment) {
        throw unsupported();
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) {
        throw unsupported();
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) {
        throw unsupported();
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) {
        throw unsupported();
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw unsupported();
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) {
        throw unsupported();
    }

    /** A storage tells no times, so they are all the epoch. */
    private record Attributes(FileStatus status) implements BasicFileAttributes {
        @Override
        public FileTime lastModifiedTime() {
            return FileTime.fromMillis(0);
        }

        @Override
        public FileTime lastAccessTime() {
            return lastModifiedTime();
        }

        @Override
        public FileTime creationTime() {
            return lastModifiedTime();
        }

        @Override
        public boolean isRegularFile() {
            return status.type() == FileStatus.Type.FILE;
        }

        @Override
        public boolean isDirectory() {
            return status.type() == FileStatus.Type.FOLDER;
        }

        @Override
        public boolean isSymbolicLink() {
            return false;
        }

        @Override
        public boolean isOther() {
            return status.type() == FileStatus.Type.OTHER;
        }

        @Override
        public long size() {
            return status.size();
        }

        @Override
        public @Nullable Object fileKey() {
            return null;
        }
    }
}

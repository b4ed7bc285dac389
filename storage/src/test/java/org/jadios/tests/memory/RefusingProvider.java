package org.jadios.tests.memory;

import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.Map;
import java.util.Set;

/** The provider of {@link NameOnlyFileSystem}. It fails the test at any file access, with an error that the library does not catch. */
final class RefusingProvider extends FileSystemProvider {
    private final String scheme;

    RefusingProvider(String scheme) {
        this.scheme = scheme;
    }

    static AssertionError refusal() {
        return new AssertionError("A file call bypassed the storage interface");
    }

    @Override
    public String getScheme() {
        return scheme;
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        throw refusal();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        throw refusal();
    }

    @Override
    public Path getPath(URI uri) {
        throw refusal();
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) {
        throw refusal();
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) {
        throw refusal();
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter) {
        throw refusal();
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) {
        throw refusal();
    }

    @Override
    public void delete(Path path) {
        throw refusal();
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) {
        throw refusal();
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) {
        throw refusal();
    }

    @Override
    public boolean isSameFile(Path first, Path second) {
        throw refusal();
    }

    @Override
    public boolean isHidden(Path path) {
        throw refusal();
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw refusal();
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) {
        throw refusal();
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        throw refusal();
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options) {
        throw refusal();
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) {
        throw refusal();
    }

    @Override
    public void setAttribute(Path path, String name, Object value, LinkOption... options) {
        throw refusal();
    }
}

package org.jadios.tests.faults;

import static org.jadios.tests.faults.WrappedPath.unwrap;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.jadios.tests.faults.FaultyDisk.Action;

/** Passes calls on to the default provider, after telling a {@link FaultyDisk} of those that it watches. */
final class WrappedProvider extends FileSystemProvider {
    private static final FileSystemProvider REAL = FileSystems.getDefault().provider();

    private final FaultyDisk disk;

    WrappedProvider(FaultyDisk disk) {
        this.disk = disk;
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        Path real = unwrap(path).toAbsolutePath();
        FaultyDisk.Call<FileChannel> open = () -> REAL.newFileChannel(real, options, attributes);
        FileChannel channel = disk.perform(Action.OPEN, real, 0, () -> {
            if (!options.contains(StandardOpenOption.WRITE)) {
                return open.run();
            }
            synchronized (disk) {
                boolean exists = Files.exists(real);
                if (exists && options.contains(StandardOpenOption.TRUNCATE_EXISTING)) {
                    return disk.perform(Action.TRUNCATE, real, 0, open);
                }
                boolean creates =
                        options.contains(StandardOpenOption.CREATE) || options.contains(StandardOpenOption.CREATE_NEW);
                return !exists && creates ? disk.perform(Action.CREATE, real, 0, open) : open.run();
            }
        });
        disk.countOpen(real);
        return new WrappedChannel(disk, real, channel);
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        DirectoryStream<Path> entries = REAL.newDirectoryStream(unwrap(folder), path -> filter.accept(disk.wrap(path)));
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return StreamSupport.stream(entries.spliterator(), false)
                        .map(disk::wrap)
                        .iterator();
            }

            @Override
            public void close() throws IOException {
                entries.close();
            }
        };
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
        Path real = unwrap(folder);
        FaultyDisk.Call<Path> create = () -> Files.createDirectory(real, attributes);
        if (Files.exists(real) || !Files.isDirectory(real.toAbsolutePath().getParent())) {
            create.run();
        } else {
            disk.perform(Action.CREATE_FOLDER, real, 0, create);
        }
    }

    @Override
    public void delete(Path path) throws IOException {
        Path real = unwrap(path);
        if (!Files.exists(real, LinkOption.NOFOLLOW_LINKS)) {
            Files.delete(real);
        }
        disk.perform(Action.DELETE, real, 0, () -> Files.deleteIfExists(real));
    }

    /** No listener would hear of the bytes, so tests would pass for the wrong reason. */
    @Override
    public void copy(Path source, Path target, CopyOption... options) {
        throw new UnsupportedOperationException("FaultyDisk does not model copying");
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        Path from = unwrap(source).toAbsolutePath();
        Path to = unwrap(target).toAbsolutePath();
        disk.perform(
                new FaultyDisk.Event(Action.RENAME, from, 0, ByteBuffer.allocate(0), to),
                () -> Files.move(from, to, options));
    }

    @Override
    public boolean isSameFile(Path path, Path other) throws IOException {
        return REAL.isSameFile(unwrap(path), unwrap(other));
    }

    @Override
    public boolean isHidden(Path path) throws IOException {
        return REAL.isHidden(unwrap(path));
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        return REAL.getFileStore(unwrap(path));
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        REAL.checkAccess(unwrap(path), modes);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        return REAL.getFileAttributeView(unwrap(path), type, options);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return REAL.readAttributes(unwrap(path), type, options);
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) throws IOException {
        return REAL.readAttributes(unwrap(path), attributes, options);
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) throws IOException {
        REAL.setAttribute(unwrap(path), attribute, value, options);
    }

    @Override
    public String getScheme() {
        return "faulty";
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getPath(URI uri) {
        return disk.wrap(REAL.getPath(uri));
    }
}

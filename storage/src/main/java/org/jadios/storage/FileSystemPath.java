package org.jadios.storage;

import static org.jadios.storage.FileSystemStorage.failure;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jadios.NotFoundException;
import org.jadios.UsageException;
import org.jspecify.annotations.Nullable;

/** A file or folder of a local or shared file system. All calls go through the given path's own provider. */
final class FileSystemPath implements StoragePath {
    private final Path path;

    FileSystemPath(Path path) {
        this.path = path;
    }

    /** Takes a user's path. {@code Path.of("s3://runs/a.bp")} is a relative one, into a folder {@code s3:} that nobody means to create. */
    static StoragePath ofUserPath(Path path) {
        if (!path.isAbsolute()
                && path.getNameCount() > 1
                && path.getName(0).toString().endsWith(":")
                && !Files.isDirectory(path.getName(0))) {
            throw new UsageException(
                    "%s is a URL, which Path.of takes for a local folder: open it as a URI, or by Adios.path"
                            .formatted(path.getName(0) + "//..."));
        }
        return new FileSystemPath(path);
    }

    @Override
    public Storage storage() {
        return FileSystemStorage.INSTANCE;
    }

    @Override
    public String name() {
        return String.valueOf(path.getFileName());
    }

    @Override
    public @Nullable StoragePath parent() {
        Path parent = path.getParent() != null
                ? path.getParent()
                : path.toAbsolutePath().getParent();
        return parent == null ? null : new FileSystemPath(parent);
    }

    @Override
    public StoragePath resolve(String name) {
        return new FileSystemPath(path.resolve(name));
    }

    @Override
    public StoragePath resolveSibling(String name) {
        return new FileSystemPath(path.resolveSibling(name));
    }

    @Override
    public StoragePath realPath() {
        try {
            if (exists()) {
                return new FileSystemPath(path.toRealPath());
            }
            // A link to a file that is yet to be created. A loop of links has failed above.
            return Files.isSymbolicLink(path)
                    ? new FileSystemPath(path.resolveSibling(Files.readSymbolicLink(path))).realPath()
                    : new FileSystemPath(path.toAbsolutePath());
        } catch (IOException e) {
            throw failure("examine", path, e);
        }
    }

    @Override
    public Optional<Path> nativePath() {
        return path.getFileSystem().equals(FileSystems.getDefault()) ? Optional.of(path) : Optional.empty();
    }

    @Override
    public @Nullable FileStatus status() {
        BasicFileAttributes found;
        try {
            found = Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            // The JDK has no exception of its own for a path that leads through a file.
            StoragePath parent = parent();
            if (FileSystemStorage.isStale(e) || (parent != null && !parent.isFolder())) {
                return null;
            }
            throw failure("examine", path, e);
        }
        FileStatus.Type type = found.isRegularFile()
                ? FileStatus.Type.FILE
                : found.isDirectory() ? FileStatus.Type.FOLDER : FileStatus.Type.OTHER;
        Object identity = Objects.requireNonNullElse(found.fileKey(), path);
        return new FileStatus(
                type, found.size(), identity, new Version(identity, found.lastModifiedTime(), found.size()));
    }

    /** Has its own methods, because the generated ones are linked at first use, which would slow the first open. */
    private record Version(Object identity, FileTime modified, long size) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Version that
                    && identity.equals(that.identity)
                    && modified.equals(that.modified)
                    && size == that.size;
        }

        @Override
        public int hashCode() {
            return modified.hashCode();
        }

        /** Leaves out the identity, whose device number differs between the hosts of a network file system. */
        @Override
        public String toString() {
            return modified.toString();
        }
    }

    @Override
    public boolean isWriteProtected() {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        try {
            return view != null && !view.readAttributes().permissions().contains(PosixFilePermission.OWNER_WRITE);
        } catch (IOException e) {
            throw failure("examine", path, e);
        }
    }

    @Override
    public boolean hasHardLinks() {
        try {
            return path.getFileSystem().supportedFileAttributeViews().contains("unix")
                    && (int) Files.getAttribute(path, "unix:nlink") > 1;
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw failure("examine", path, e);
        }
    }

    @Override
    public InputFile openInput() {
        try {
            return new FileSystemFile(path, FileChannel.open(path, StandardOpenOption.READ));
        } catch (NoSuchFileException e) {
            throw new NotFoundException(path + " is missing", e);
        } catch (IOException e) {
            throw failure("open", path, e);
        }
    }

    /** Reads as a stream, so that a configuration can come through a pipe. */
    @Override
    public byte[] readStart(int limit) {
        return readStart(limit, false);
    }

    private byte[] readStart(int limit, boolean again) {
        try (InputStream in = Files.newInputStream(path)) {
            return in.readNBytes(limit);
        } catch (NoSuchFileException e) {
            throw new NotFoundException(path + " is missing", e);
        } catch (IOException e) {
            if (!FileSystemStorage.isStale(e)) {
                throw failure("read", path, e);
            }
            if (again) {
                throw new NotFoundException(path + " is missing", e);
            }
            // The name may lead to a new file by now.
            return readStart(limit, true);
        }
    }

    @Override
    public List<StoragePath> list() {
        List<StoragePath> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(path)) {
            for (Path entry : stream) {
                entries.add(new FileSystemPath(entry));
            }
        } catch (IOException e) {
            throw failure("list", path, e);
        } catch (DirectoryIteratorException e) {
            throw failure("list", path, Objects.requireNonNull(e.getCause()));
        }
        return entries;
    }

    @Override
    public SequentialOutput create() {
        return new ReplacementFile(path);
    }

    @Override
    public void delete() {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw failure("delete", path, e);
        }
    }

    @Override
    public void createFolder() {
        try {
            // The JDK's method refuses a symbolic link to a folder.
            if (!isFolder()) {
                Files.createDirectories(path);
            }
        } catch (IOException e) {
            throw failure("create", path, e);
        }
    }

    /** Windows cannot open a folder, and does not need to. */
    @Override
    public void syncFolder() {
        if (!path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return;
        }
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        } catch (AccessDeniedException e) {
            // A folder can be writable and not readable. Nothing can sync it then.
        } catch (IOException e) {
            // Some network and FUSE file systems cannot sync a folder. Java tells that from an I/O error only by the
            // text.
            if (!List.of("Invalid argument", "Operation not supported", "Function not implemented")
                    .contains(String.valueOf(e.getMessage()))) {
                throw failure("sync", path, e);
            }
        }
    }

    @Override
    public boolean replaceIfUnchanged(@Nullable Object version, ByteBuffer content) {
        try (ReplacementFile replacement = new ReplacementFile(path)) {
            replacement.write(content);
            return replacement.commitIfUnchanged(version);
        }
    }

    @Override
    public void renameTo(StoragePath target) {
        try {
            Files.move(path, ((FileSystemPath) target).path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure("rename " + path + " to", ((FileSystemPath) target).path, e);
        }
    }

    @Override
    public OutputFile openOutput() {
        try {
            return new FileSystemFile(
                    path, FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        } catch (IOException e) {
            throw failure("open", path, e);
        }
    }

    @Override
    public @Nullable OutputFile createNew() {
        try {
            return new FileSystemFile(
                    path, FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE));
        } catch (FileAlreadyExistsException e) {
            return null;
        } catch (IOException e) {
            throw failure("create", path, e);
        }
    }

    @Override
    public void copyPermissionsFrom(StoragePath model) {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        if (view == null) {
            return;
        }
        try {
            PosixFileAttributes wanted = Files.readAttributes(((FileSystemPath) model).path, PosixFileAttributes.class);
            PosixFileAttributes present = view.readAttributes();
            Set<PosixFilePermission> permissions = EnumSet.of(PosixFilePermission.OWNER_WRITE);
            permissions.addAll(wanted.permissions());
            if (!present.group().equals(wanted.group()) && !trySetGroup(view, wanted.group())) {
                // What was granted to one group must not go to another.
                permissions.removeAll(PosixFilePermissions.fromString("---rwx---"));
            }
            // Some file systems refuse any change, and give all files the same permissions.
            if (!present.permissions().equals(permissions)) {
                view.setPermissions(permissions);
            }
        } catch (IOException e) {
            throw failure("set the permissions of", path, e);
        }
    }

    private static boolean trySetGroup(PosixFileAttributeView file, GroupPrincipal group) {
        try {
            file.setGroup(group);
            return true;
        } catch (IOException notAMember) {
            return false;
        }
    }

    @Override
    public TemporaryFile openTemporary() {
        Path file = path.resolve(".jadios-spill-" + UUID.randomUUID());
        try {
            return new FileSystemFile(
                    file,
                    FileChannel.open(
                            file,
                            StandardOpenOption.CREATE_NEW,
                            StandardOpenOption.READ,
                            StandardOpenOption.WRITE,
                            StandardOpenOption.DELETE_ON_CLOSE));
        } catch (IOException e) {
            throw failure("write a spill file in", path, e);
        }
    }

    @Override
    public @Nullable HeldLock tryLock() {
        return FileSystemLock.tryAcquire(path);
    }

    @Override
    public boolean isUnlocked() {
        return FileSystemLock.isUnlocked(path);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileSystemPath that && path.equals(that.path);
    }

    @Override
    public int hashCode() {
        return path.hashCode();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}

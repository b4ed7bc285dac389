package org.jadios.storage;

import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.storage.Storage.Capability;
import org.jspecify.annotations.Nullable;

/**
 * The name of a file or folder in a {@link Storage}, and the operations on it. It is the only way by which the core and
 * the engines reach stored bytes. Immutable and thread-safe.
 *
 * <p>Paths that are spelt the same are equal, and {@code toString} gives the spelling for messages. Every failure is an
 * {@link org.jadios.AdiosException} that names the path. An implementation overrides the methods of its capabilities.
 */
public interface StoragePath {
    /** Returns a user's path in the storage that is registered for its file system's scheme, or else in that file system. */
    static StoragePath of(Path path) {
        // An ordinary path does not pay for searching the class path.
        return path.getFileSystem().equals(FileSystems.getDefault())
                ? FileSystemPath.ofUserPath(path)
                : StorageRegistry.locate(path);
    }

    /** Returns what a URI names, in the storage that is registered for its scheme. Makes no request. */
    static StoragePath of(URI location) {
        return StorageRegistry.locate(location);
    }

    /** Like {@link #of(URI)}, for a URL as people type it: a scheme, {@code ://} and the rest. */
    static StoragePath ofUrl(String url) {
        return of(StorageRegistry.parse(url));
    }

    /** Returns the path by which users and the public API name this one. {@link #of(Path)} leads back. */
    default Path toPath() {
        Optional<Path> own = nativePath();
        return own.isPresent() ? own.get() : new BridgedPath(this);
    }

    /** Returns the URI of this path, without credentials. */
    default URI toUri() {
        return nativePath().map(Path::toUri).orElseGet(() -> StorageRegistry.parse(toString()));
    }

    /** Returns the storage that holds this path. */
    Storage storage();

    /** Returns the last part of the path. */
    String name();

    /** Returns the folder that holds this path, or null for the root. */
    @Nullable
    StoragePath parent();

    /** Returns an entry of this folder. */
    StoragePath resolve(String name);

    /** Returns another entry of the folder that holds this path. */
    StoragePath resolveSibling(String name);

    /** Returns the absolute path with all symbolic links followed, as far as it exists. */
    default StoragePath realPath() {
        return this;
    }

    /** Returns the path by which the JDK can open this file, if the operating system holds it. */
    default Optional<Path> nativePath() {
        return Optional.empty();
    }

    /** Returns what is at this path now, or null if nothing is. Not being able to tell is a failure. */
    @Nullable
    FileStatus status();

    /** Returns whether anything is at this path. */
    default boolean exists() {
        return status() != null;
    }

    /** Returns whether a regular file is at this path. */
    default boolean isFile() {
        FileStatus status = status();
        return status != null && status.type() == FileStatus.Type.FILE;
    }

    /** Returns whether a folder is at this path. In an object store, that is a prefix of some key. */
    default boolean isFolder() {
        FileStatus status = status();
        return status != null && status.type() == FileStatus.Type.FOLDER;
    }

    /** Returns the file's {@link FileStatus#identity}, or for a missing file a value that equals no other. */
    default Object identity() {
        FileStatus status = status();
        return status == null ? new Object() : status.identity();
    }

    /** Returns whether this file, which must exist, has been made read-only for its owner. */
    default boolean isWriteProtected() {
        return false;
    }

    /** Returns whether the file exists and has a second name, as in a backup made with {@code cp -al}. */
    default boolean hasHardLinks() {
        return false;
    }

    /**
     * Opens the file for reading.
     *
     * @throws NotFoundException if there is none
     */
    InputFile openInput();

    /**
     * Returns the file's first bytes: as many as it has, up to the limit.
     *
     * @throws NotFoundException if there is no such file
     */
    default byte[] readStart(int limit) {
        try (InputFile input = openInput()) {
            ByteBuffer start = ByteBuffer.allocate((int) Math.min(limit, input.size()));
            input.read(0, start);
            return Arrays.copyOf(start.array(), start.position());
        }
    }

    /**
     * Returns this path for one reader. Where requests are slow, it and all paths that come from it remember what they have
     * seen until {@link #expire}, and an open file is read in one {@linkplain FileStatus#identity identity} or not at all.
     */
    default StoragePath cached() {
        return this;
    }

    /** Lets a {@link #cached} path ask for itself and some entries all at once. A name that ends in a slash is a folder's. */
    default void prefetch(List<String> names) {}

    /** Has a {@link #cached} path, and all that share its cache, ask again about each file before its next use. */
    default void expire() {}

    /** Has a {@link #cached} file asked about again, if another file was first read since. Both are then of one moment. */
    default void expireIfOlder() {}

    /** Returns the entries of this folder, in any order. */
    default List<StoragePath> list() {
        throw lacking(Capability.LIST);
    }

    /** Returns the sizes of the files in this folder, by their names. */
    default Map<String, Long> fileSizes() {
        Map<String, Long> sizes = new HashMap<>();
        for (StoragePath entry : list()) {
            FileStatus status = entry.status();
            if (status != null && status.type() == FileStatus.Type.FILE) {
                sizes.put(entry.name(), status.size());
            }
        }
        return sizes;
    }

    /** Fails if a file says that this path is on a server, and the user's settings lead to none that it can mean. */
    default void checkReaches(String endpoint, StoragePath saidBy) {}

    /** Starts a file that is written from front to back. It replaces the one at this path when it is committed. */
    default SequentialOutput create() {
        throw lacking(Capability.CREATE);
    }

    /** Deletes the file or the empty folder, if it exists. */
    default void delete() {
        throw lacking(Capability.CREATE);
    }

    /** Creates this folder and any above it. Does nothing in a storage that has no folders of its own. */
    default void createFolder() {}

    /** Returns when the creations, renames and deletions in this folder would survive a power cut. */
    default void syncFolder() {}

    /**
     * Replaces the file by the given bytes in one durable step, provided that it still has the given version. Of several
     * callers that give the same version, at most one succeeds.
     *
     * @param version the {@link FileStatus#version} that the caller saw, or null if it saw no file
     * @return whether the file was replaced
     */
    default boolean replaceIfUnchanged(@Nullable Object version, ByteBuffer content) {
        throw lacking(Capability.CONDITIONAL_REPLACE);
    }

    /**
     * In an {@linkplain Storage#isObjectStore object store}: starts to replace this object. Makes no request.
     *
     * @param version the {@link FileStatus#version} that the object must still have at the commit, or null if there must be none
     * @param identity the {@link FileStatus#identity} that it is to have afterwards
     */
    default Upload upload(@Nullable Object version, String identity) {
        throw new UnsupportedException("the storage '%s', which holds %s, takes no uploads"
                .formatted(storage().scheme(), this));
    }

    /** In an object store: returns the unfinished uploads of this object, and of all below this folder. */
    default List<Upload.Unfinished> unfinishedUploads() {
        return List.of();
    }

    /** Gives this file or folder another name in the same storage, in one step. A file of that name is replaced. */
    default void renameTo(StoragePath target) {
        throw lacking(Capability.RENAME);
    }

    /** Opens the file for writing at any position, and creates it if it is missing. Its content stays. */
    default OutputFile openOutput() {
        throw lacking(Capability.WRITE_IN_PLACE);
    }

    /** Creates the file and opens it like {@link #openOutput}, or returns null if it exists. Of racing callers one wins. */
    default @Nullable OutputFile createNew() {
        return replaceIfUnchanged(null, ByteBuffer.allocate(0)) ? openOutput() : null;
    }

    /** Gives this file the group and permissions of another in the same storage, but lets its owner write it. */
    default void copyPermissionsFrom(StoragePath model) {}

    /** Opens a new file in this folder, which is gone when it is closed or its process dies. */
    default TemporaryFile openTemporary() {
        throw lacking(Capability.WRITE_IN_PLACE);
    }

    /**
     * Locks this file, and creates it if it is missing. The lock ends at the latest with its process.
     *
     * @return null if anyone holds the lock, in this process or another
     */
    default @Nullable HeldLock tryLock() {
        throw lacking(Capability.LOCK);
    }

    /** Returns whether this file exists and nobody holds its lock. False wherever that cannot be told. */
    default boolean isUnlocked() {
        return false;
    }

    /** Fails unless the storage has the capability. */
    default void require(Capability capability) {
        if (!storage().capabilities().contains(capability)) {
            throw lacking(capability);
        }
    }

    private UnsupportedException lacking(Capability capability) {
        return new UnsupportedException("the storage '%s', which holds %s, lacks the capability %s"
                .formatted(storage().scheme(), this, capability));
    }
}

package org.jadios.storage.remote;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** What one reader knows of the remote files that it has asked about. Thread-safe. */
final class ReaderCache {
    private final Map<RemotePath, CachedFile> files = new ConcurrentHashMap<>();
    private final Map<RemotePath, Long> folders = new ConcurrentHashMap<>();
    private final Map<RemotePath, Long> missingFolders = new ConcurrentHashMap<>();

    /** The entries of each folder that was listed, as of the last time. */
    private final Map<RemotePath, Set<StoragePath>> listings = new ConcurrentHashMap<>();

    /** Orders requests and expiries. */
    private final AtomicLong clock = new AtomicLong();

    private volatile long expiredAt;
    private final AtomicLong lastFirstReply = new AtomicLong();

    CachedFile file(RemotePath path) {
        return files.computeIfAbsent(path, key -> new CachedFile(key, this));
    }

    /** Returns a time later than all before. */
    long now() {
        return clock.incrementAndGet();
    }

    void expire() {
        expiredAt = now();
    }

    /** Returns whether the answer to a request that was sent at the given time still counts. */
    boolean isFresh(long askedAt) {
        return askedAt > expiredAt;
    }

    /** Notes that a file has answered for the first time. */
    void noteFirstReply() {
        lastFirstReply.accumulateAndGet(now(), Math::max);
    }

    /** Returns whether no file has answered for the first time since the given time. */
    boolean isNewest(long askedAt) {
        return askedAt > lastFirstReply.get();
    }

    /** Notes that a file was there at the given time, and so its folder was. */
    void noteFileIn(@Nullable RemotePath folder, long askedAt) {
        if (folder != null) {
            folders.merge(folder, askedAt, Math::max);
        }
    }

    /** Drops the answers for names below a file, which made it look like a folder. */
    void forgetBelow(RemotePath file, List<String> names) {
        for (String name : names) {
            files.remove(file.resolve(name));
            folders.remove(file.resolve(name));
        }
        folders.remove(file);
    }

    boolean isKnownFolder(RemotePath path) {
        return isFresh(folders.getOrDefault(path, 0L));
    }

    /** Returns whether a path is a folder, given that it is no file. */
    boolean isFolder(RemotePath path) {
        if (isKnownFolder(path) || isFresh(missingFolders.getOrDefault(path, 0L)) || isBelowFile(path)) {
            return isKnownFolder(path);
        }
        long askedAt = now();
        boolean found;
        try {
            found = path.probeFolder();
        } catch (RefusedException e) {
            // One may read a bucket without being allowed to list it.
            found = false;
        }
        (found ? folders : missingFolders).put(path, askedAt);
        return found;
    }

    /** Lists a folder anew. */
    List<StoragePath> list(RemotePath folder) {
        List<StoragePath> entries = folder.list();
        listings.put(folder, new HashSet<>(entries));
        return entries;
    }

    /** Returns whether a listing has shown a file at the path, and still does. */
    boolean isListedFile(RemotePath path) {
        RemotePath folder = path.parent();
        return folder != null
                && listings.getOrDefault(folder, Set.of()).contains(path)
                && !path.probeFolder()
                && list(folder).contains(path);
    }

    boolean isBelowFile(RemotePath path) {
        RemotePath parent = path.parent();
        CachedFile above = parent == null ? null : files.get(parent);
        return above != null && !isKnownFolder(above.path()) && above.knownStatus() != null;
    }

    /** Returns whether any file could be read. A refusal for another then means that it is missing. */
    boolean hasReadAny() {
        return !folders.isEmpty();
    }
}

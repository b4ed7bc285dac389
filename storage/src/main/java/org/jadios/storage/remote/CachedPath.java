package org.jadios.storage.remote;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jadios.AdiosException;
import org.jadios.storage.FileStatus;
import org.jadios.storage.ForwardingPath;
import org.jadios.storage.InputFile;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/** A remote path that answers from one reader's cache where it can. It is only for reading. */
final class CachedPath extends ForwardingPath {
    /** A prefetch takes this much of each file: enough for most metadata, and little more time than an empty request. */
    private static final int HEAD = 8 * PageCache.PAGE;

    private final RemotePath path;
    private final ReaderCache cache;

    CachedPath(RemotePath path, ReaderCache cache) {
        super(path);
        this.path = path;
        this.cache = cache;
    }

    static FileStatus folderStatus(RemotePath folder) {
        return new FileStatus(FileStatus.Type.FOLDER, 0, folder, "");
    }

    @Override
    protected StoragePath wrap(StoragePath derived) {
        return new CachedPath((RemotePath) derived, cache);
    }

    @Override
    public @Nullable FileStatus status() {
        FileStatus file = fileStatus();
        return file != null || !cache.isFolder(path) ? file : folderStatus(path);
    }

    private @Nullable FileStatus fileStatus() {
        return cache.isKnownFolder(path) ? null : cache.file(path).status(PageCache.PAGE);
    }

    @Override
    public boolean isFile() {
        return fileStatus() != null;
    }

    @Override
    public Object identity() {
        return cache.file(path).pin();
    }

    @Override
    public InputFile openInput() {
        return cache.file(path).open();
    }

    @Override
    public byte[] readStart(int limit) {
        if (!isFile()) {
            throw CachedFile.notFound(path);
        }
        return cache.file(path).readStart(limit);
    }

    @Override
    public List<StoragePath> list() {
        return cache.list(path).stream().map(this::wrap).toList();
    }

    @Override
    public void prefetch(List<String> names) {
        Queue<AdiosException> failures = new ConcurrentLinkedQueue<>();
        Workers.forRequests(names.size() + 1).forEach(names.size() + 1L, number -> {
            try {
                prefetch(number == 0 ? "" : names.get((int) number - 1));
            } catch (AdiosException e) {
                failures.add(e);
            }
        });
        if (isPlainFile(names)) {
            cache.forgetBelow(path, names);
            return;
        }
        for (AdiosException failure : failures) {
            if (!(failure instanceof RefusedException) || !cache.hasReadAny()) {
                throw failure;
            }
        }
    }

    /** To a name below a file, a web server may answer with any error, and a download script with the file itself. */
    private boolean isPlainFile(List<String> names) {
        FileStatus own = cache.file(path).knownStatus();
        if (own == null || own.size() == 0) {
            return false;
        }
        for (String name : names) {
            FileStatus below = cache.file(path.resolve(name)).knownStatus();
            if (below != null && below.size() != own.size()) {
                return false;
            }
        }
        return true;
    }

    private void prefetch(String name) {
        if (name.endsWith("/")) {
            boolean unused = cache.isFolder(path.resolve(name));
        } else if (!name.isEmpty() || !cache.isKnownFolder(path)) {
            cache.file(path.resolve(name)).status(HEAD);
        }
    }

    @Override
    public void expire() {
        cache.expire();
    }

    @Override
    public void expireIfOlder() {
        cache.file(path).expireIfOlder();
    }
}

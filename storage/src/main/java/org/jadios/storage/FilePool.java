package org.jadios.storage;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * The open files of one reader. A file is opened when it is first read, and the least recently used is closed when too
 * many are open. Thread-safe.
 *
 * <p>Interrupting a thread can close the file that it reads. That thread fails; the others open the file again. A file
 * that was replaced in the meantime is refused.
 */
public final class FilePool implements AutoCloseable {
    /** Without a stated limit, a pool closes its oldest files once the process has this many files open in all of them. */
    private static final int PROCESS_LIMIT = 128;

    private static final AtomicInteger OPEN_IN_PROCESS = new AtomicInteger();

    private final int limit;
    private final Map<StoragePath, Handle> open = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<StoragePath, Object> identities = new HashMap<>();
    private final @Nullable Anchor anchor;
    private boolean closed;

    /** The entry of {@link #open} that was used last, as most reads are of the same file as the one before. */
    private @Nullable Handle newest;

    private record Anchor(StoragePath file, Object identity) {}

    private static final class Handle {
        final StoragePath file;
        final InputFile input;
        int users;

        Handle(StoragePath file) {
            this.file = file;
            input = file.openInput();
        }
    }

    /** Creates a pool of at most {@code limit} open files besides those being read, or for 0 of the default. */
    public FilePool(int limit) {
        this.limit = limit;
        anchor = null;
    }

    /**
     * Creates a pool for a dataset's data, whose files are opened long after the metadata that describes them. It
     * refuses to open any once {@code anchor} is no longer the file that it is now.
     *
     * @param anchor the file that an overwrite replaces first, such as the index
     */
    public FilePool(int limit, StoragePath anchor) {
        this.limit = limit;
        this.anchor = new Anchor(anchor, anchor.identity());
    }

    /** Fails if the anchor was replaced. */
    public void checkAnchor() {
        if (anchor != null && !anchor.identity.equals(anchor.file.identity())) {
            throw new AdiosException(anchor.file + " was overwritten or removed while it was being read");
        }
    }

    /** Fills the buffer from the given position. A file that is missing or too short is damage. */
    public void read(StoragePath file, long position, ByteBuffer into) {
        int length = into.remaining();
        if (position < 0 || position + length < 0 || readUpTo(file, position, into) < length) {
            throw new DamagedException("%s has %s bytes, but %s are needed at offset %s"
                    .formatted(file, size(file), length, Long.toUnsignedString(position)));
        }
    }

    /** Reads until the buffer is full or the file ends, and returns the number of bytes read. */
    public int readUpTo(StoragePath file, long position, ByteBuffer into) {
        int first = into.position();
        while (true) {
            Handle handle = acquire(file);
            try {
                handle.input.read(position + into.position() - first, into);
                return into.position() - first;
            } catch (AdiosException e) {
                rethrowUnlessClosed(file, handle, e);
            } finally {
                endUse(handle);
            }
        }
    }

    /** Like {@link InputFile#stream}. */
    public boolean stream(StoragePath file, long position, int length, RangeConsumer consumer) {
        Handle handle = acquire(file);
        try {
            return handle.input.stream(position, length, consumer);
        } finally {
            endUse(handle);
        }
    }

    /** Returns a file's present length. */
    public long size(StoragePath file) {
        while (true) {
            Handle handle = acquire(file);
            try {
                return handle.input.size();
            } catch (AdiosException e) {
                rethrowUnlessClosed(file, handle, e);
            } finally {
                endUse(handle);
            }
        }
    }

    /** Returns whether the path of a file that this pool has read now names another file, or none. */
    public synchronized boolean replaced(StoragePath file) {
        Object first = identities.get(file);
        return first != null && !first.equals(file.identity());
    }

    /** Returns if the file was closed by another thread's interrupt, or by {@link #close}. The next acquire tells which. */
    private void rethrowUnlessClosed(StoragePath file, Handle handle, AdiosException failure) {
        if (failure instanceof NotFoundException) {
            // A remote file is opened without a request.
            throw missing(file, failure);
        }
        if (handle.input.isOpen() || Thread.currentThread().isInterrupted()) {
            throw failure;
        }
    }

    private synchronized void endUse(Handle handle) {
        handle.users--;
    }

    @SuppressWarnings("ReferenceEquality") // An equal path is found in the map.
    private synchronized Handle acquire(StoragePath file) {
        if (closed) {
            throw new UsageException("Cannot read " + file + ": the reader is closed");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new AdiosException("Cannot read " + file + ": the thread was interrupted");
        }
        Handle handle = newest != null && newest.file == file ? newest : open.get(file);
        if (handle == null || !handle.input.isOpen()) {
            if (open.remove(file) != null) {
                OPEN_IN_PROCESS.decrementAndGet();
            }
            newest = null;
            makeRoom();
            handle = openFile(file);
        }
        newest = handle;
        handle.users++;
        return handle;
    }

    private Handle openFile(StoragePath file) {
        Handle handle;
        try {
            handle = new Handle(file);
        } catch (NotFoundException e) {
            throw missing(file, e);
        }
        OPEN_IN_PROCESS.incrementAndGet();
        try {
            checkAnchor();
            Object identity = file.identity();
            Object first = identities.putIfAbsent(file, identity);
            if (first != null && !first.equals(identity)) {
                throw new AdiosException(file + " was replaced while it was being read");
            }
        } catch (AdiosException e) {
            release(handle);
            throw e;
        }
        open.put(file, handle);
        return handle;
    }

    private DamagedException missing(StoragePath file, AdiosException cause) {
        // A writer that replaces the dataset removes the old files, which is no damage.
        file.expire();
        checkAnchor();
        return new DamagedException(file + " is missing", cause);
    }

    private void makeRoom() {
        Iterator<Handle> oldestFirst = open.values().iterator();
        while (oldestFirst.hasNext() && (limit > 0 ? open.size() >= limit : OPEN_IN_PROCESS.get() >= PROCESS_LIMIT)) {
            Handle handle = oldestFirst.next();
            if (handle.users == 0) {
                oldestFirst.remove();
                release(handle);
            }
        }
    }

    private static void release(Handle handle) {
        OPEN_IN_PROCESS.decrementAndGet();
        try {
            handle.input.close();
        } catch (AdiosException e) {
            // The file was only read, and its descriptor is gone either way.
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        for (Handle handle : open.values()) {
            release(handle);
        }
        open.clear();
    }
}

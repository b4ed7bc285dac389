package org.jadios.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * One reader's files, opened when first read and closed again when too many are open. Thread-safe.
 *
 * <p>Interrupting a thread closes the channel that it reads. That thread fails; the others open the file again. A file
 * that was replaced in the meantime is refused.
 */
public final class FilePool implements AutoCloseable {
    /** Without a stated limit, pools give way once the process has this many files open in all of them. */
    private static final int PROCESS_LIMIT = 128;

    private static final int SMALL = 64 * 1024;
    private static final AtomicInteger OPEN_IN_PROCESS = new AtomicInteger();

    private final int limit;
    private final Map<Path, Handle> open = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Path, Object> identities = new HashMap<>();
    private final @Nullable Anchor anchor;
    private boolean closed;

    private record Anchor(Path file, Object identity) {}

    private static final class Handle {
        final FileChannel channel;
        int users;

        Handle(FileChannel channel) {
            this.channel = channel;
        }
    }

    private interface Call {
        long on(FileChannel channel) throws IOException;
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
     * @param anchor the file that an overwrite takes away first
     */
    public FilePool(int limit, Path anchor) {
        this.limit = limit;
        this.anchor = new Anchor(anchor, Storage.identity(anchor));
    }

    /** Fails if the anchor was replaced. */
    public void checkAnchor() {
        if (anchor != null && !anchor.identity.equals(Storage.identity(anchor.file))) {
            throw new AdiosException(anchor.file + " was overwritten or removed while it was being read");
        }
    }

    /** Fills the buffer from the given position. A file that is missing or too short is damage. */
    public void read(Path file, long position, ByteBuffer into) {
        int length = into.remaining();
        if (position < 0 || position + length < 0 || readUpTo(file, position, into) < length) {
            throw new DamagedException("%s has %s bytes, but %s are needed at offset %s"
                    .formatted(file, size(file), length, Long.toUnsignedString(position)));
        }
    }

    /** Reads until the buffer is full or the file ends, and returns the number of bytes read. */
    public int readUpTo(Path file, long position, ByteBuffer into) {
        int first = into.position();
        if (!into.isDirect() && into.remaining() > SMALL) {
            readThroughPiece(file, position, into);
        } else {
            call(file, channel -> {
                int read = 0;
                while (into.hasRemaining() && read >= 0) {
                    read = channel.read(into, position + into.position() - first);
                }
                return read;
            });
        }
        return into.position() - first;
    }

    /** The JDK would keep a direct buffer of the whole length for each thread. */
    private void readThroughPiece(Path file, long position, ByteBuffer into) {
        ByteBuffer piece = BufferPool.take();
        try {
            int read = BufferPool.PIECE;
            for (long at = position; into.hasRemaining() && read == BufferPool.PIECE; at += read) {
                read = readUpTo(file, at, piece.clear().limit(Math.min(BufferPool.PIECE, into.remaining())));
                into.put(piece.flip());
            }
        } finally {
            BufferPool.give(piece);
        }
    }

    /** Returns a file's present length. */
    public long size(Path file) {
        return call(file, FileChannel::size);
    }

    /** Returns whether the path of a file that this pool has read now names another file, or none. */
    public synchronized boolean replaced(Path file) {
        Object first = identities.get(file);
        return first != null && !first.equals(Storage.identity(file));
    }

    private long call(Path file, Call call) {
        while (true) {
            Handle handle = acquire(file);
            try {
                return call.on(handle.channel);
            } catch (ClosedChannelException e) {
                if (e instanceof ClosedByInterruptException) {
                    throw Storage.failure("read", file, e);
                }
                // Closed under us, by another thread's interrupt or by close(): acquire tells which.
            } catch (IOException e) {
                throw Storage.failure("read", file, e);
            } finally {
                synchronized (this) {
                    handle.users--;
                }
            }
        }
    }

    private synchronized Handle acquire(Path file) {
        if (closed) {
            throw new UsageException("Cannot read " + file + ": the reader is closed");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw Storage.failure("read", file, new ClosedByInterruptException());
        }
        Handle handle = open.get(file);
        if (handle == null || !handle.channel.isOpen()) {
            if (open.remove(file) != null) {
                OPEN_IN_PROCESS.decrementAndGet();
            }
            makeRoom();
            handle = openFile(file);
        }
        handle.users++;
        return handle;
    }

    private Handle openFile(Path file) {
        Handle handle;
        try {
            handle = new Handle(FileChannel.open(file, StandardOpenOption.READ));
        } catch (NoSuchFileException e) {
            checkAnchor();
            throw new DamagedException(file + " is missing", e);
        } catch (IOException e) {
            throw Storage.failure("open", file, e);
        }
        OPEN_IN_PROCESS.incrementAndGet();
        try {
            checkAnchor();
            Object identity = Storage.identity(file);
            if (!identities.computeIfAbsent(file, unused -> identity).equals(identity)) {
                throw new AdiosException(file + " was replaced while it was being read");
            }
        } catch (AdiosException e) {
            release(handle);
            throw e;
        }
        open.put(file, handle);
        return handle;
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
            handle.channel.close();
        } catch (IOException e) {
            // The file was only read, and its descriptor is gone either way.
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        open.values().forEach(FilePool::release);
        open.clear();
    }
}

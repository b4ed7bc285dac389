package org.jadios.storage;

import static org.jadios.storage.FileSystemStorage.failure;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/** An open file of a local or shared file system: a {@link FileChannel} whose failures name the file. */
final class FileSystemFile implements OutputFile, TemporaryFile {
    /**
     * The JDK copies a heap buffer through a direct one of the same size, which it then keeps for the thread. Heap buffers
     * above this size therefore go through a pooled buffer, piece by piece.
     */
    private static final int LARGEST_HEAP_TRANSFER = 64 * 1024;

    /** A file lock belongs to the whole process, so its threads take turns here first. */
    private static final Object LOCK_TURN = new Object();

    private final Path path;
    private final FileChannel channel;

    FileSystemFile(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    @Override
    public void read(long position, ByteBuffer into) {
        if (into.isDirect() || into.remaining() <= LARGEST_HEAP_TRANSFER) {
            readDirectly(position, into);
            return;
        }
        ByteBuffer piece = BufferPool.take();
        try {
            int read = BufferPool.PIECE;
            for (long at = position; into.hasRemaining() && read == BufferPool.PIECE; at += read) {
                readDirectly(at, piece.clear().limit(Math.min(BufferPool.PIECE, into.remaining())));
                read = piece.position();
                into.put(piece.flip());
            }
        } finally {
            BufferPool.give(piece);
        }
    }

    private void readDirectly(long position, ByteBuffer into) {
        try {
            long offset = position - into.position();
            int read = 0;
            while (into.hasRemaining() && read >= 0) {
                read = channel.read(into, offset + into.position());
            }
        } catch (IOException e) {
            throw failure("read", path, e);
        }
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
        if (bytes.isDirect() || bytes.remaining() <= LARGEST_HEAP_TRANSFER) {
            writeDirectly(position, bytes);
            return;
        }
        ByteBuffer piece = BufferPool.take();
        try {
            for (long at = position; bytes.hasRemaining(); at += BufferPool.PIECE) {
                int length = Math.min(BufferPool.PIECE, bytes.remaining());
                piece.clear().put(0, bytes, bytes.position(), length).limit(length);
                bytes.position(bytes.position() + length);
                writeDirectly(at, piece);
            }
        } finally {
            BufferPool.give(piece);
        }
    }

    private void writeDirectly(long position, ByteBuffer bytes) {
        try {
            long at = position;
            while (bytes.hasRemaining()) {
                at += channel.write(bytes, at);
            }
        } catch (IOException e) {
            throw failure("write", path, e);
        }
    }

    @Override
    public long size() {
        try {
            return channel.size();
        } catch (IOException e) {
            throw failure("examine", path, e);
        }
    }

    @Override
    public void truncate(long size) {
        try {
            channel.truncate(size);
        } catch (IOException e) {
            throw failure("truncate", path, e);
        }
    }

    @Override
    public void sync() {
        try {
            channel.force(false);
        } catch (IOException e) {
            throw failure("sync", path, e);
        }
    }

    @Override
    public boolean canLock() {
        synchronized (LOCK_TURN) {
            try (FileLock unused = lock()) {
                return true;
            } catch (IOException noLocksHere) {
                return false;
            }
        }
    }

    @Override
    public long whileLocked(LongSupplier work) {
        synchronized (LOCK_TURN) {
            try (FileLock unused = lock()) {
                return work.getAsLong();
            } catch (IOException e) {
                throw failure("lock", path, e);
            }
        }
    }

    /** Locks a byte that no file reaches, so that the lock hinders no read or write. */
    private FileLock lock() throws IOException {
        return channel.lock(Long.MAX_VALUE - 1, 1, false);
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw failure("close", path, e);
        }
    }
}

package org.jadios.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A file open for writing by position, whose failures name it. */
public final class OutputFile implements ByteTarget, AutoCloseable {
    /** A heap buffer goes through a direct one that the JDK keeps per thread, so large ones use ours instead. */
    private static final int SMALL = 64 * 1024;

    private final Path path;
    private final FileChannel channel;

    private OutputFile(Path path, OpenOption... options) {
        this.path = path;
        try {
            channel = FileChannel.open(path, options);
        } catch (IOException e) {
            throw Storage.failure("open", path, e);
        }
    }

    /** Opens a file, or creates it. Its content stays. */
    public static OutputFile open(Path path) {
        return new OutputFile(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
        if (bytes.isDirect() || bytes.remaining() <= SMALL) {
            writeFully(position, bytes);
            return;
        }
        ByteBuffer piece = BufferPool.take();
        try {
            for (long at = position; bytes.hasRemaining(); at += BufferPool.PIECE) {
                int length = Math.min(BufferPool.PIECE, bytes.remaining());
                piece.clear().put(0, bytes, bytes.position(), length).limit(length);
                bytes.position(bytes.position() + length);
                writeFully(at, piece);
            }
        } finally {
            BufferPool.give(piece);
        }
    }

    private void writeFully(long position, ByteBuffer bytes) {
        try {
            long at = position;
            while (bytes.hasRemaining()) {
                at += channel.write(bytes, at);
            }
        } catch (IOException e) {
            throw Storage.failure("write", path, e);
        }
    }

    /** Returns the file's length. */
    public long size() {
        try {
            return channel.size();
        } catch (IOException e) {
            throw Storage.failure("examine", path, e);
        }
    }

    /** Cuts the file to the given length, if it is longer. */
    public void truncate(long size) {
        try {
            channel.truncate(size);
        } catch (IOException e) {
            throw Storage.failure("cut", path, e);
        }
    }

    /** Returns when everything written so far would survive a power cut. */
    public void sync() {
        try {
            channel.force(false);
        } catch (IOException e) {
            throw Storage.failure("sync", path, e);
        }
    }

    /** Waits for a lock between processes. It covers a byte that no file reaches, so it hinders no read or write. */
    public FileLock lock() throws IOException {
        return channel.lock(Long.MAX_VALUE - 1, 1, false);
    }

    Path path() {
        return path;
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw Storage.failure("close", path, e);
        }
    }
}

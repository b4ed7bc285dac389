package org.jadios.spark.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jadios.AdiosException;
import org.jadios.storage.FileStatus;
import org.jadios.storage.remote.RemotePath;
import org.jspecify.annotations.Nullable;

/**
 * The open streams of one file. Each concurrent read gets its own, because those of object stores serve one read at a time.
 * Thread-safe.
 */
final class HadoopStreams implements AutoCloseable {
    /** Not every stream of Hadoop's reads into a direct buffer, so those are filled through an array of at most this size. */
    private static final int ARRAY_BYTES = 4 << 20;

    /** How often a file may change while it is being opened. */
    private static final int OPEN_ATTEMPTS = 5;

    private final HadoopPath file;
    private final Deque<Opened> idle = new ArrayDeque<>();
    private boolean closed;

    /** A stream, and the version of the file that it reads. */
    private record Opened(FSDataInputStream stream, FileStatus status) {}

    HadoopStreams(HadoopPath file) {
        this.file = file;
    }

    /** Does {@link RemotePath#readRange}. */
    RemotePath.@Nullable Range read(long position, int length, IntFunction<ByteBuffer> buffers) {
        return read(take(), position, length, buffers, OPEN_ATTEMPTS);
    }

    private RemotePath.@Nullable Range read(
            @Nullable Opened kept, long position, int length, IntFunction<ByteBuffer> buffers, int attempts) {
        Opened opened = kept;
        if (opened == null && (opened = open()) == null) {
            return null;
        }
        boolean sound = false;
        try {
            ByteBuffer bytes = buffers.apply((int) Math.max(0, Math.min(length, opened.status.size() - position)));
            fill(bytes, opened.stream, position);
            sound = true;
            return new RemotePath.Range(opened.status, bytes);
        } catch (IOException e) {
            // An append to a dataset in HDFS replaces its metadata files, and the blocks of the old ones go.
            FileStatus now = file.status();
            if (attempts > 1 && (now == null || !now.version().equals(opened.status.version()))) {
                return read(null, position, length, buffers, attempts - 1);
            }
            throw HadoopStorage.failure("read", file, e);
        } finally {
            if (!sound || !keep(opened)) {
                closeQuietly(opened.stream);
            }
        }
    }

    private synchronized @Nullable Opened take() {
        return idle.poll();
    }

    private synchronized boolean keep(Opened opened) {
        return !closed && idle.add(opened);
    }

    /** A stream does not tell what it has opened, so the file must be the same before and after. */
    private @Nullable Opened open() {
        FileStatus before = file.status();
        for (int attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
            if (before == null || before.type() != FileStatus.Type.FILE) {
                return null;
            }
            FSDataInputStream stream;
            try {
                stream = file.storage().fileSystem().open(file.path());
            } catch (FileNotFoundException e) {
                return null;
            } catch (IOException e) {
                throw HadoopStorage.failure("open", file, e);
            }
            boolean same = false;
            try {
                FileStatus after = file.status();
                same = after != null && after.version().equals(before.version());
                if (same) {
                    return new Opened(stream, before);
                }
                before = after;
            } finally {
                if (!same) {
                    closeQuietly(stream);
                }
            }
        }
        throw new AdiosException("Cannot open " + file + ": it keeps being overwritten");
    }

    /** Leaves the buffer's position where it was. */
    private static void fill(ByteBuffer buffer, FSDataInputStream stream, long position) throws IOException {
        int length = buffer.remaining();
        if (length > 0 && buffer.hasArray()) {
            stream.readFully(position, buffer.array(), buffer.arrayOffset() + buffer.position(), length);
            return;
        }
        byte[] bytes = new byte[Math.min(length, ARRAY_BYTES)];
        for (int done = 0, count; done < length; done += count) {
            count = Math.min(bytes.length, length - done);
            stream.readFully(position + done, bytes, 0, count);
            buffer.put(buffer.position() + done, bytes, 0, count);
        }
    }

    private static void closeQuietly(FSDataInputStream stream) {
        try {
            stream.close();
        } catch (IOException e) {
            // The file was only read.
        }
    }

    /** A read that is under way closes its own stream when it ends. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        for (Opened opened = take(); opened != null; opened = take()) {
            closeQuietly(opened.stream);
        }
    }
}

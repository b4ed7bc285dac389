package org.jadios.spark.hadoop;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jadios.storage.InputFile;

/** A file of Hadoop's, as long as it was when it was opened. Hadoop's positioned reads are thread-safe. */
final class HadoopInput implements InputFile {
    /** Not every stream of Hadoop's reads into a direct buffer, so those are filled through an array of at most this size. */
    private static final int ARRAY_BYTES = 4 << 20;

    private final Path path;
    private final FSDataInputStream stream;
    private final long size;
    private volatile boolean open = true;

    private HadoopInput(Path path, FSDataInputStream stream, long size) {
        this.path = path;
        this.stream = stream;
        this.size = size;
    }

    static HadoopInput open(FileSystem fileSystem, Path path) {
        try {
            long size = fileSystem.getFileStatus(path).getLen();
            return new HadoopInput(path, fileSystem.open(path), size);
        } catch (IOException e) {
            throw HadoopStorage.failure("open", path, e);
        }
    }

    @Override
    public void read(long position, ByteBuffer into) {
        int length = (int) Math.max(0, Math.min(into.remaining(), size - position));
        if (length == 0) {
            return;
        }
        try {
            if (into.hasArray()) {
                stream.readFully(position, into.array(), into.arrayOffset() + into.position(), length);
                into.position(into.position() + length);
                return;
            }
            byte[] bytes = new byte[Math.min(length, ARRAY_BYTES)];
            for (int done = 0; done < length; ) {
                int count = Math.min(bytes.length, length - done);
                stream.readFully(position + done, bytes, 0, count);
                into.put(bytes, 0, count);
                done += count;
            }
        } catch (IOException e) {
            throw HadoopStorage.failure("read", path, e);
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        try {
            stream.close();
        } catch (IOException e) {
            throw HadoopStorage.failure("close", path, e);
        }
    }
}

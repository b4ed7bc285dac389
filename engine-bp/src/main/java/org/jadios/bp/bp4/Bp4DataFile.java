package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.storage.FilePool;
import org.jadios.storage.RangeConsumer;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/** All the bytes of one data file of a BP4 or BP3 dataset. Thread-safe. */
final class Bp4DataFile implements StoredBytes {
    private final FilePool files;
    private final StoragePath path;
    private final ByteOrder order;

    /** A length that the file is known to have reached. */
    private volatile long knownSize;

    Bp4DataFile(FilePool files, StoragePath path, ByteOrder order) {
        this.files = files;
        this.path = path;
        this.order = order;
    }

    /** Returns whether the file has a range. It asks the storage only about one that lies beyond the known size. */
    boolean has(long position, long length) {
        if (length > knownSize - position) {
            knownSize = files.size(path);
        }
        return position >= 0 && length >= 0 && length <= knownSize - position;
    }

    long size() {
        return files.size(path);
    }

    long mergeGap() {
        return path.storage().costs().mergeGap();
    }

    /** Reads until the buffer is full or the file ends. */
    void readUpTo(long position, ByteBuffer into) {
        files.readUpTo(path, position, into);
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        files.read(path, offset, into);
    }

    @Override
    public boolean stream(long offset, int length, RangeConsumer consumer) {
        return files.stream(path, offset, length, consumer);
    }

    @Override
    public ByteOrder order() {
        return order;
    }

    @Override
    public String toString() {
        return path.toString();
    }
}

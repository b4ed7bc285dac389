package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.storage.FilePool;
import org.jadios.storage.RangeConsumer;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/** An HDF5 file, for the core to read the ranges of arrays that have one byte order. */
record WholeFile(FilePool pool, StoragePath file, ByteOrder byteOrder) implements StoredBytes {
    @Override
    public void read(long offset, ByteBuffer into) {
        pool.read(file, offset, into);
    }

    @Override
    public boolean stream(long offset, int length, RangeConsumer consumer) {
        return pool.stream(file, offset, length, consumer);
    }

    @Override
    public ByteOrder order() {
        return byteOrder;
    }

    @Override
    public String toString() {
        return file.toString();
    }
}

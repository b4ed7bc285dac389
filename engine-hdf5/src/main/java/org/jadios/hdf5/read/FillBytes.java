package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.storage.StoredBytes;

/**
 * The bytes of a chunk or dataset that was never written: its fill value, over and over.
 *
 * @param element the fill value, or a single zero
 */
@SuppressWarnings("ArrayRecordComponent")
record FillBytes(byte[] element, ByteOrder byteOrder) implements StoredBytes {
    @Override
    public void read(long offset, ByteBuffer into) {
        int start = into.position();
        int length = into.remaining();
        if (element.length == 1 && element[0] == 0) {
            Hdf5Checksums.zero(into);
        } else {
            for (int i = 0; i < Math.min(length, element.length); i++) {
                into.put(start + i, element[(int) ((offset + i) % element.length)]);
            }
            for (long done = element.length; done < length; done *= 2) {
                into.put(start + (int) done, into, start, (int) Math.min(done, length - done));
            }
        }
        into.position(into.limit());
    }

    @Override
    public ByteOrder order() {
        return byteOrder;
    }
}

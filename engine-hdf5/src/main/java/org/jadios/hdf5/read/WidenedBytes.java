package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import org.jadios.core.engine.NumberWidening;
import org.jadios.storage.StoredBytes;

/**
 * Presents stored numbers for which Java has no type, such as half precision, as the bytes of the next wider type.
 */
record WidenedBytes(StoredBytes stored, NumberWidening conversion) implements StoredBytes {
    private static final int BATCH = 16 * 1024;

    @Override
    public void read(long offset, ByteBuffer into) {
        int width = conversion.widenedSize();
        for (long at = offset; into.hasRemaining(); ) {
            int skipped = (int) (at % width);
            int length = Math.min(into.remaining(), BATCH * width);
            ByteBuffer narrow = ByteBuffer.allocate((skipped + length + width - 1) / width * conversion.size());
            stored.read(at / width * conversion.size(), narrow);
            into.put(conversion.widen(narrow.flip().order(stored.order())).slice(skipped, length));
            at += length;
        }
    }

    @Override
    public long weight() {
        return stored.weight();
    }
}

package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Supplier;
import org.jadios.DamagedException;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.Payload;
import org.jadios.codec.registry.Codecs;
import org.jadios.core.engine.Failures;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.Filter;
import org.jadios.storage.DecodedChunk;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/**
 * Reads one stored chunk, undoes its filters, and verifies the checksum that jadios may have stored for it.
 *
 * @param index its place in the list of chunks and in that of checksums
 * @param size its bytes after decoding
 */
record FilteredChunk(
        FilePool pool, StoragePath file, DataLayout.Chunked chunks, int index, long size, StoredArray.Checks checks)
        implements Supplier<byte[]> {
    /** A stored size up to this is believed without asking for the file's length. */
    private static final int SMALL = 1 << 20;

    /** Returns the chunk's elements. Nothing is read yet, and only what is asked for is decoded if the filter allows that. */
    StoredBytes open(ByteOrder order) {
        if (chunks.filters().size() == 1 && (skippedFilters() & 1) == 0 && order.equals(ByteOrder.LITTLE_ENDIAN)) {
            Filter filter = chunks.filters().get(0);
            FilterCodec codec = Codecs.forHdf5Filter(filter.id());
            if (codec != null && codec.decodesInParts(filter.parameters())) {
                Hdf5Data.checkInside(pool, file, offset(), storedSize());
                StoredBytes stored = checks.checksums() == null
                        ? new FileBytes(pool, file, offset(), storedSize(), StoredArray.Checks.NONE, order)
                        : DecodedChunk.ofArray(storedSize(), order, () -> verified(readStored(), Integer.SIZE));
                return codec.openChunk(new Payload(codec.name(), stored, 0, storedSize()), filter.parameters(), size);
            }
        }
        return DecodedChunk.ofArray(size, order, this);
    }

    private long offset() {
        return chunks.places()[3 * index];
    }

    private long storedSize() {
        return chunks.places()[3 * index + 1];
    }

    private long skippedFilters() {
        return chunks.places()[3 * index + 2];
    }

    @Override
    public byte[] get() {
        byte[] bytes = readStored();
        try {
            bytes = Filter.decode(chunks.filters(), skippedFilters(), bytes, (int) size);
        } catch (DamagedException e) {
            throw Failures.within("the chunk at offset " + offset() + " of " + file + " is damaged", e);
        }
        return verified(bytes, 0);
    }

    private byte[] readStored() {
        if (storedSize() < 0 || storedSize() > SMALL) {
            Hdf5Data.checkInside(pool, file, offset(), storedSize());
        }
        byte[] bytes = new byte[DecodedChunk.checkedSize(storedSize())];
        pool.read(file, offset(), ByteBuffer.wrap(bytes));
        return bytes;
    }

    /** The checksum of the decoded bytes begins at bit 0 of the chunk's entry, and that of the stored ones at bit 32. */
    private byte[] verified(byte[] bytes, int firstBit) {
        long[] checksums = checks.checksums();
        if (checksums != null && Hdf5Checksums.crc(ByteBuffer.wrap(bytes)) != (int) (checksums[index] >>> firstBit)) {
            throw Hdf5Checksums.mismatch("the chunk at offset " + offset(), file);
        }
        return bytes;
    }
}

package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;

/** Reads ranges of the metadata files into memory, and allocates nothing large that the file does not hold. */
final class MetadataReads {
    /** Up to this size, a buffer is allocated without first asking for the size of the file. */
    private static final int SMALL = 1 << 16;

    private MetadataReads() {}

    /** Reads a range of a file, after checking that the file has it. */
    static MetadataBytes read(FilePool files, StoragePath file, long position, long length, ByteOrder order) {
        if (length < 0 || (length > SMALL && length > files.size(file))) {
            throw new DamagedException("%s has %s bytes, but %s are needed at offset %s"
                    .formatted(file, files.size(file), Long.toUnsignedString(length), position));
        }
        if (length > MetadataBytes.LIMIT) {
            throw new UnsupportedException(
                    "the metadata at offset %s of %s passes the limit of 2 GiB".formatted(position, file));
        }
        ByteBuffer buffer = ByteBuffer.allocate((int) length).order(order);
        files.read(file, position, buffer);
        return new MetadataBytes(buffer.flip(), file.toString(), position);
    }
}

package org.jadios.hdf5.parse;

import io.jhdf.Superblock;
import io.jhdf.Utils;
import io.jhdf.storage.HdfBackingStorage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.MemoryBudget;

/**
 * Reads the bytes of an HDF5 file by address, for jhdf's decoders and ours, while one structure is decoded. It checks
 * every length before allocating, and limits the total that is read, so that a damaged tree with a loop comes to an
 * end.
 */
final class AddressSpace implements HdfBackingStorage {
    /** The largest single piece of metadata, unless the heap is too small even for that. */
    static final long MAX_STRUCTURE_BYTES = Math.min(1 << 30, MemoryBudget.ONE_ALLOCATION.bytes());

    private final Hdf5File file;
    private long budget;

    AddressSpace(Hdf5File file) {
        this.file = file;
        budget = 4 * file.size() + (1 << 20);
    }

    @Override
    public ByteBuffer mapNoOffset(long offset, long length) {
        if (offset < 0 || length < 0 || length > file.size() - offset) {
            throw new DamagedException("the file has %s bytes, but %s are needed at offset %s"
                    .formatted(file.size(), length, Long.toUnsignedString(offset)));
        }
        if (length > MAX_STRUCTURE_BYTES) {
            throw new UnsupportedException(
                    "%s bytes of metadata at offset %s pass the limit of %s, an eighth of the heap"
                            .formatted(length, offset, MAX_STRUCTURE_BYTES));
        }
        budget -= length + 1;
        if (budget < 0) {
            throw new DamagedException("its parts refer to each other in a loop");
        }
        ByteBuffer bytes = ElementArray.littleEndian(new byte[(int) length]);
        file.pool.read(file.path(), offset, bytes);
        return bytes.flip();
    }

    @Override
    public ByteBuffer map(long address, long length) {
        return mapNoOffset(address < 0 ? address : file.base() + address, length);
    }

    @Override
    public ByteBuffer readBufferFromAddress(long address, int length) {
        return map(address, length);
    }

    /** Reads a structure that starts with a signature, and positions the buffer after that. */
    ByteBuffer withSignature(long address, long length, String signature) {
        ByteBuffer bytes = map(address, length);
        if (!StandardCharsets.ISO_8859_1.decode(take(bytes, 4)).toString().equals(signature)) {
            throw new DamagedException("there is no " + signature + " signature at address " + address);
        }
        return bytes;
    }

    /** Takes an address, which is -1 if it is undefined. */
    long address(ByteBuffer bytes) {
        int width = getSizeOfOffsets();
        long address = number(bytes, width);
        return width < Long.BYTES && address == (1L << (8 * width)) - 1 ? -1 : address;
    }

    /** Takes a length. */
    long length(ByteBuffer bytes) {
        return number(bytes, getSizeOfLengths());
    }

    /** Takes an unsigned number of the given number of bytes. */
    static long number(ByteBuffer bytes, int width) {
        return Utils.readBytesAsUnsignedLong(bytes, width);
    }

    /** Takes the next bytes as a buffer of their own. */
    static ByteBuffer take(ByteBuffer bytes, long length) {
        ByteBuffer part = bytes.slice(bytes.position(), Math.toIntExact(length));
        skip(bytes, part.remaining());
        return part.order(ByteOrder.LITTLE_ENDIAN);
    }

    static void skip(ByteBuffer bytes, int length) {
        bytes.position(bytes.position() + length);
    }

    /** Returns the remaining bytes up to the first zero, as UTF-8 whatever they are tagged as. */
    static String text(ByteBuffer bytes) {
        int end = bytes.position();
        while (end < bytes.limit() && bytes.get(end) != 0) {
            end++;
        }
        return StandardCharsets.UTF_8.decode(bytes.duplicate().limit(end)).toString();
    }

    @Override
    public long getUserBlockSize() {
        return file.base();
    }

    @Override
    public Superblock getSuperblock() {
        return file.superblock;
    }

    @Override
    public FileChannel getFileChannel() {
        throw new UnsupportedOperationException("the channel belongs to the pool");
    }

    @Override
    public int getSizeOfOffsets() {
        return file.superblock.getSizeOfOffsets();
    }

    @Override
    public int getSizeOfLengths() {
        return file.superblock.getSizeOfLengths();
    }

    @Override
    public void close() {}

    @Override
    public long size() {
        return file.size();
    }

    @Override
    public boolean inMemory() {
        return false;
    }
}

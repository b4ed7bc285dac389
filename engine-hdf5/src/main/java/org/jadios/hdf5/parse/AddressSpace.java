package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * Reads the bytes of an HDF5 file by address, while one structure is decoded. It checks
 * every length before allocating, and limits the total that is read, so that a damaged tree with a loop comes to an
 * end.
 */
final class AddressSpace {
    /** The largest single piece of metadata, unless the heap is too small even for that. */
    static final long MAX_STRUCTURE_BYTES = Math.min(1 << 30, MemoryBudget.ONE_ALLOCATION.bytes());

    /** Most structures are read in two or three short parts, which one read of this length serves. */
    private static final int READ_AHEAD = 2048;

    /** A structure can differ from its checksum for a moment while a SWMR writer replaces it. */
    private static final int SWMR_READS = 100;

    private final Hdf5File file;
    private long spent;
    private long decoded;
    private byte[] ahead = {};
    private long aheadOffset;
    private @Nullable Map<Integer, FractalHeap> sharedHeaps;

    AddressSpace(Hdf5File file) {
        this.file = file;
    }

    Hdf5File file() {
        return file;
    }

    /** Reads the bytes at an address into a little-endian buffer of their own. */
    ByteBuffer map(long address, long length) {
        long offset = address < 0 ? address : file.base() + address;
        if (!file.holds(offset, length)) {
            throw new DamagedException("the file has %s bytes, but %s are needed at offset %s"
                    .formatted(file.size(), length, Long.toUnsignedString(offset)));
        }
        checkLimit(length);
        spend(length + 1);
        ByteBuffer bytes = ElementArray.littleEndian(new byte[(int) length]);
        if (!isAhead(offset, length) && length < READ_AHEAD && offset < file.size()) {
            ByteBuffer more = ByteBuffer.allocate((int) Math.min(READ_AHEAD, file.size() - offset));
            boolean whole = file.pool.readUpTo(file.path(), offset, more) == more.capacity();
            ahead = whole ? more.array() : new byte[0];
            aheadOffset = offset;
        }
        if (isAhead(offset, length)) {
            return bytes.put(0, ahead, (int) (offset - aheadOffset), (int) length);
        }
        file.pool.read(file.path(), offset, bytes);
        return bytes.flip();
    }

    private boolean isAhead(long offset, long length) {
        return offset >= aheadOffset && offset + length <= aheadOffset + ahead.length;
    }

    private static void checkLimit(long length) {
        if (length < 0 || length > MAX_STRUCTURE_BYTES) {
            throw new UnsupportedException("%s bytes of metadata pass the limit of %s, an eighth of the heap"
                    .formatted(Long.toUnsignedString(length), MAX_STRUCTURE_BYTES));
        }
    }

    /** Counts bytes as read. A sound structure takes no more than a few times the file's length. */
    void spend(long bytes) {
        spent += bytes;
        if (spent > 4 * file.longestSize() + (1 << 20)) {
            throw new DamagedException("its parts refer to each other in a loop");
        }
    }

    /** Fails unless there is room for so many more bytes of decompressed metadata. */
    void admitDecoded(long bytes) {
        checkLimit(bytes);
        decoded += bytes;
        checkLimit(decoded);
    }

    /** Returns the heap of the messages of a type that the file's objects share. */
    FractalHeap sharedHeap(int type) {
        if (sharedHeaps == null) {
            sharedHeaps = new HashMap<>();
        }
        FractalHeap heap = sharedHeaps.get(type);
        if (heap == null) {
            heap = new SuperblockExtension(this, file.superblock.extension()).sharedHeap(type);
            sharedHeaps.put(type, heap);
        }
        return heap;
    }

    /** Reads a structure that starts with a signature, and positions the buffer after that. */
    ByteBuffer withSignature(long address, long length, String signature) {
        ByteBuffer bytes = map(address, length);
        checkSignature(bytes, address, signature);
        return bytes;
    }

    static void checkSignature(ByteBuffer bytes, long address, String signature) {
        for (int i = 0; i < signature.length(); i++) {
            if (bytes.get() != signature.charAt(i)) {
                throw new DamagedException("there is no " + signature + " signature at address " + address);
            }
        }
    }

    /**
     * Reads a structure that starts with a signature, which may be empty, and ends with a checksum. Verifies both, and returns
     * the bytes before the checksum.
     */
    ByteBuffer checksummed(long address, long length, String signature) {
        ByteBuffer bytes = withSignature(address, length, signature);
        for (int reads = 1; !ObjectHeader.hasRightChecksum(bytes); reads++) {
            if (!file.superblock.swmr() || reads == SWMR_READS) {
                throw new DamagedException("the checksum of the structure at address " + address + " is wrong");
            }
            file.pool.read(file.path(), file.base() + address, bytes.clear());
        }
        return ObjectHeader.ignoringChecksum(bytes);
    }

    /** Takes an address, which is -1 if it is undefined. */
    long address(ByteBuffer bytes) {
        return numberOrUndefined(bytes, addressBytes());
    }

    /** Takes an unsigned number, or returns -1 if all its bits are set. */
    static long numberOrUndefined(ByteBuffer bytes, int width) {
        long number = number(bytes, width);
        return width < Long.BYTES && number == (1L << (8 * width)) - 1 ? -1 : number;
    }

    /** Returns how many bytes HDF5 uses for numbers up to the given one. */
    static int bytesFor(long most) {
        return (63 - Long.numberOfLeadingZeros(most)) / 8 + 1;
    }

    /** Takes a length. */
    long length(ByteBuffer bytes) {
        return number(bytes, lengthBytes());
    }

    /** Takes an unsigned number of the given number of bytes. Like HDF5, it ignores those after the eighth. */
    static long number(ByteBuffer bytes, int width) {
        long number = 0;
        for (int i = 0; i < width; i++) {
            long part = bytes.get() & 0xffL;
            number |= i < Long.BYTES ? part << (8 * i) : 0;
        }
        return number;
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

    /** Takes the bytes up to and including the first zero, and returns them as {@link #text} does. */
    static String takeText(ByteBuffer bytes) {
        String text = text(bytes);
        while (bytes.get() != 0) {
            // Only the position matters.
        }
        return text;
    }

    /**
     * Returns the name in the remaining bytes up to the first zero, as UTF-8 whatever they are tagged as. A byte that does not
     * fit is spelt like {@code \xB5}, so that different names stay different.
     */
    static String text(ByteBuffer bytes) {
        int end = bytes.position();
        while (end < bytes.limit() && bytes.get(end) != 0) {
            end++;
        }
        byte[] text = new byte[end - bytes.position()];
        bytes.get(bytes.position(), text);
        String decoded = new String(text, StandardCharsets.UTF_8);
        return decoded.indexOf('\uFFFD') < 0 ? decoded : withOddBytesSpelt(ByteBuffer.wrap(text));
    }

    private static String withOddBytesSpelt(ByteBuffer text) {
        CharBuffer spelt = CharBuffer.allocate(Math.multiplyExact(4, text.remaining()));
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        while (decoder.decode(text, spelt, true).isError()) {
            spelt.put("\\x").put(HexFormat.of().withUpperCase().toHexDigits(text.get()));
        }
        return spelt.flip().toString();
    }

    /** Returns the number of bytes of an address. */
    int addressBytes() {
        return file.superblock.addressBytes();
    }

    /** Returns the number of bytes of a length. */
    int lengthBytes() {
        return file.superblock.lengthBytes();
    }
}

package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import org.jadios.UnsupportedException;
import org.jadios.codec.Payload;

/**
 * Reads and writes the header of a Blosc chunk. After the header comes a table with an i32 position for each sub-block,
 * counted from the chunk's start. Then come the sub-blocks, in any order. (Blosc's own documents call them blocks.)
 *
 * <pre>
 * offset  size  field
 *      0     1  format version: 2 from Blosc 1 and jadios, 5 from Blosc 2
 *      1     1  the compressor's format version, 1
 *      2     1  flags; the compressor is in the top three bits
 *      3     1  element size
 *      4     4  plain bytes of the chunk
 *      8     4  plain bytes of a sub-block
 *     12     4  stored bytes of the chunk, with this header
 * If both shuffle flags are set, Blosc 2's extension follows:
 *     16     6  filters, in the order in which they were applied
 *     24     6  a parameter for each
 *     30     1  non-zero for sub-blocks of varying size
 *     31     1  more flags; bits 4 to 6 name a special value that fills the chunk
 * </pre>
 *
 * @param shuffleSize the element size of a byte shuffle
 * @param delta whether the delta filter came before any shuffle
 * @param special the special value that fills the chunk, or 0 for an ordinary chunk
 * @param length the size of this header
 */
record BloscChunkHeader(
        int version,
        int flags,
        int elementSize,
        int plainSize,
        int subBlockSize,
        int storedSize,
        BloscEncoder.Shuffle shuffle,
        int shuffleSize,
        boolean delta,
        int special,
        int length) {
    static final int SHORT = 16;
    static final int EXTENDED = 32;

    // Special values: all zero, all NaN, one element repeated, or undefined, which is read as zeros.
    static final int ZEROS = 1;
    static final int NANS = 2;
    static final int REPEATED = 3;
    static final int UNDEFINED = 4;

    private static final int BLOSC_1 = 2;
    private static final int NEWEST = 6;
    private static final int BYTE_SHUFFLE = 0x01;
    private static final int COPIED = 0x02;
    private static final int BIT_SHUFFLE = 0x04;
    private static final int DELTA = 0x08;
    private static final int UNSPLIT = 0x10;
    private static final int DICTIONARY_LAZY_OR_INSTRUMENTED = 0x89;
    private static final int DELTA_FILTER = 3;
    private static final int TRUNCATION_FILTER = 4;

    /** Returns the header of a chunk to write, in Blosc 1's format, which every release of ADIOS2 reads. */
    static BloscChunkHeader toWrite(BloscEncoder settings, int elementSize, int plainSize, int subBlockSize) {
        // Blosc before 3 refuses a sub-block size above the chunk's.
        int size = Math.min(subBlockSize, plainSize);
        int flags = BloscStreams.number(settings.compressor()) << 5;
        if (settings.shuffle() != BloscEncoder.Shuffle.NONE) {
            flags |= settings.shuffle() == BloscEncoder.Shuffle.BYTE ? BYTE_SHUFFLE : BIT_SHUFFLE;
        }
        if (settings.shuffle() == BloscEncoder.Shuffle.NONE || !blosc1Splits(elementSize, size)) {
            flags |= UNSPLIT;
        }
        return new BloscChunkHeader(
                BLOSC_1, flags, elementSize, plainSize, size, 0, settings.shuffle(), elementSize, false, 0, SHORT);
    }

    /** Puts a header from {@link #toWrite} at the start of a little-endian buffer. */
    void write(ByteBuffer chunk, int finalSize) {
        chunk.putInt(0, version | 1 << 8 | flags << 16 | elementSize << 24);
        chunk.putInt(4, plainSize).putInt(8, subBlockSize).putInt(12, finalSize);
    }

    /** Checks and decodes the header at the start of a buffer, which has {@link #EXTENDED} bytes if the chunk does. */
    static BloscChunkHeader read(ByteBuffer bytes, Payload chunk) {
        if (bytes.limit() < SHORT) {
            throw chunk.damaged("the chunk at offset " + chunk.start() + " is truncated");
        }
        int version = bytes.get(0) & 0xff;
        int flags = bytes.get(2) & 0xff;
        int elementSize = bytes.get(3) & 0xff;
        int plainSize = bytes.getInt(4);
        int subBlockSize = Math.min(bytes.getInt(8), plainSize);
        int storedSize = bytes.getInt(12);
        boolean extended = (flags & BYTE_SHUFFLE) != 0 && (flags & BIT_SHUFFLE) != 0;
        int length = extended ? EXTENDED : SHORT;
        if (elementSize == 0 || subBlockSize < 1 || storedSize < length || storedSize > chunk.size()) {
            throw chunk.damaged("the chunk at offset " + chunk.start() + " has impossible sizes");
        }
        refuse(version < 1 || version > NEWEST, "format version " + version);
        refuse((flags & DELTA) != 0 && !extended, "the delta filter in a short header");
        boolean delta = false;
        int filter = (flags & BYTE_SHUFFLE) | (flags & BIT_SHUFFLE) >> 1;
        int shuffleSize = elementSize;
        int special = 0;
        if (extended) {
            refuse(bytes.get(30) != 0, "sub-blocks of varying size");
            refuse((bytes.get(31) & DICTIONARY_LAZY_OR_INSTRUMENTED) != 0, "a dictionary, lazy or instrumented chunk");
            special = bytes.get(31) >> 4 & 7;
            refuse(special > UNDEFINED, "the special value " + special);
            filter = 0;
            for (int slot = 0; slot < 6; slot++) {
                int id = bytes.get(16 + slot) & 0xff;
                if (id == DELTA_FILTER) {
                    refuse(delta || filter != 0, "the delta filter after another");
                    delta = true;
                } else if (id != 0 && id != TRUNCATION_FILTER) {
                    refuse(id > 2, "filter number " + id);
                    refuse(filter != 0, "two shuffles");
                    filter = id;
                    shuffleSize = bytes.get(24 + slot) == 0 ? elementSize : bytes.get(24 + slot) & 0xff;
                }
            }
        }
        BloscEncoder.Shuffle shuffle = switch (filter) {
            case 1 -> BloscEncoder.Shuffle.BYTE;
            case 2 -> BloscEncoder.Shuffle.BIT;
            default -> BloscEncoder.Shuffle.NONE;
        };
        return new BloscChunkHeader(
                version,
                flags,
                elementSize,
                plainSize,
                subBlockSize,
                storedSize,
                shuffle,
                shuffleSize,
                delta,
                special,
                length);
    }

    private static void refuse(boolean present, String feature) {
        if (present) {
            throw new UnsupportedException("The blosc block uses " + feature + ", which jadios cannot decode");
        }
    }

    private static boolean blosc1Splits(int elementSize, int subBlockSize) {
        return elementSize <= 16 && subBlockSize / elementSize >= 128;
    }

    int compressor() {
        return flags >> 5;
    }

    /** Returns whether the plain bytes follow the header. If so, no filter was applied, even if the header names one. */
    boolean copied() {
        return special == 0 && (flags & COPIED) != 0;
    }

    /** Returns the number of sub-blocks, which is 0 for a copy or a special value. */
    int subBlocks() {
        return special != 0 || copied() ? 0 : (plainSize - 1) / subBlockSize + 1;
    }

    /** Returns the plain size of one sub-block. */
    int sizeOf(int subBlock) {
        return Math.min(subBlockSize, plainSize - subBlock * subBlockSize);
    }

    /** Returns the number of equal streams into which a sub-block of the given size is split. */
    int streams(int size) {
        boolean split = (flags & UNSPLIT) == 0
                && size == subBlockSize
                && (version > BLOSC_1 || blosc1Splits(elementSize, subBlockSize));
        return split ? elementSize : 1;
    }

    /** Returns the filter of a sub-block of the given size. Blosc 1 shuffles bits only in whole groups of eight. */
    BloscEncoder.Shuffle shuffleOf(int size) {
        boolean skipped = shuffle == BloscEncoder.Shuffle.BIT && version <= BLOSC_1 && size / elementSize % 8 != 0;
        return skipped ? BloscEncoder.Shuffle.NONE : shuffle;
    }
}

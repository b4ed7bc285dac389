package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The first 64 bytes of {@code md.idx}, which say who wrote the dataset, in which byte order, and whether it is still
 * open.
 *
 * <pre>
 * offset  size  field
 *      0    32  text, such as "ADIOS-BP v2.9.2 Index Table"
 *     32     3  the producer's major, minor and patch number, each added to '0'
 *     36     1  0 for little-endian, 1 for big-endian
 *     37     2  5, 2: the format's version
 *     39     1  1 while a writer has the dataset open. From 2 on, it also says that md.0 may be
 *               ahead of the index, as while jadios cuts the dataset back.
 *               The only byte that is ever rewritten.
 *     40     1  'n' for row-major, 'y' for column-major
 *     41     1  not 0 if all steps are to be shown as one
 * </pre>
 */
public final class IndexHeader {
    /** The number of bytes. */
    public static final int SIZE = 64;

    /** The offset of the byte that tells whether a writer has the dataset open. */
    public static final int ACTIVE = 39;

    /** That byte's value while a writer drops steps, which it removes from the index before the other files. */
    public static final byte CUTTING_BACK = 2;

    private static final String START = "ADIOS-BP";
    private static final String OUR_TEXT = START + " v2.9.2 by jadios";
    private static final int RELEASE = 32;
    private static final int ORDER = 36;
    private static final int VERSION = 37;
    private static final int COLUMN_MAJOR = 40;
    private static final int FLATTEN = 41;

    private final byte[] bytes;

    /** Takes the first {@link #SIZE} bytes of an index. */
    public IndexHeader(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Returns the header of a new dataset, which names the oldest ADIOS2 that reads it. */
    public static IndexHeader create() {
        byte[] bytes = Arrays.copyOf(OUR_TEXT.getBytes(StandardCharsets.US_ASCII), SIZE);
        ByteBuffer.wrap(bytes).put(RELEASE, new byte[] {'2', '9', '2', 0, 0, 5, 2, 1, 'n'});
        return new IndexHeader(bytes);
    }

    /**
     * Returns whether the first bytes of an index are BP5's, even if they are damaged or the writer has not written all.
     *
     * @param hasFormats whether the dataset has {@code mmd.0}, which decides when the version byte does not
     */
    public static boolean isBp5(byte[] start, boolean hasFormats) {
        int version = start.length > VERSION ? start[VERSION] : 0;
        String text = new String(start, 0, Math.min(start.length, START.length()), StandardCharsets.US_ASCII);
        return version == 5 || (version != 4 && START.startsWith(text) && hasFormats);
    }

    /** Returns this header as a column-major writer would have it. */
    IndexHeader asColumnMajor() {
        byte[] changed = bytes.clone();
        changed[COLUMN_MAJOR] = 'y';
        return new IndexHeader(changed);
    }

    /** Returns the stored form. */
    public ByteBuffer bytes() {
        return ByteBuffer.wrap(bytes);
    }

    /** Returns the format's version, which is {@code 5.2} in every release. */
    public String version() {
        return bytes[VERSION] + "." + bytes[VERSION + 1];
    }

    /** Returns whether jadios created the dataset. */
    public boolean isOurs() {
        return new String(bytes, StandardCharsets.US_ASCII).startsWith(OUR_TEXT);
    }

    /** Returns whether this is the header that {@link #create} gives, open or closed. */
    public boolean isAsCreated() {
        byte[] created = create().bytes;
        created[ACTIVE] = bytes[ACTIVE];
        return Arrays.equals(bytes, created);
    }

    /** Returns whether a file's content is what a crash can leave of a new header: each byte right, zero or missing. */
    public static boolean isUnfinished(byte[] content) {
        byte[] created = create().bytes;
        for (int i = 0; i < content.length; i++) {
            if (i >= SIZE || (content[i] != 0 && content[i] != created[i])) {
                return false;
            }
        }
        return true;
    }

    /** Returns the library that created the dataset. */
    public String producer() {
        return isOurs() ? "jadios" : START + " v" + release(0) + "." + release(1) + "." + release(2);
    }

    /** Returns the minor number of the ADIOS2 that created the dataset, or -1. */
    public int minorRelease() {
        return isOurs() ? -1 : release(1);
    }

    private int release(int part) {
        return bytes[RELEASE + part] - '0';
    }

    /** Returns the byte order of the whole dataset. */
    public ByteOrder order() {
        return bytes[ORDER] == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    }

    /** Returns whether a writer had the dataset open, or had died, when this was read. */
    public boolean active() {
        return bytes[ACTIVE] != 0;
    }

    /** Returns whether a writer was dropping steps, or had died doing so, when this was read. */
    public boolean cuttingBack() {
        return (bytes[ACTIVE] & 0xFF) >= CUTTING_BACK;
    }

    /** Returns whether the first dimension varies fastest. */
    public boolean columnMajor() {
        return bytes[COLUMN_MAJOR] != 'n';
    }

    /** Returns whether the producer asks for its steps to be shown as one. */
    public boolean flattened() {
        return bytes[FLATTEN] != 0;
    }

    /** Adds the bytes that never change to a checksum. */
    void addTo(CRC32C crc) {
        crc.update(bytes, 0, ACTIVE);
        crc.update(bytes, ACTIVE + 1, SIZE - ACTIVE - 1);
    }
}

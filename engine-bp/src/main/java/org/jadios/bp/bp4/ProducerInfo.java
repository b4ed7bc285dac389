package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The format version, byte order and ADIOS release of the program that wrote a BP4 or BP3 dataset. Decoding depends on
 * them.
 *
 * @param format 3 or 4
 * @param producer such as {@code ADIOS-BP v2.8.3}, or empty
 * @param minorVersion 8 for ADIOS2 2.8, or -1 for ADIOS 1 and where it is not known
 */
record ProducerInfo(int format, ByteOrder order, String producer, int minorVersion) {
    /** Decodes the text and the three version bytes of a header or footer. */
    static ProducerInfo of(int format, int bigEndian, ByteBuffer text, ByteBuffer version) {
        Matcher tag = Pattern.compile("ADIOS-BP v[!-~]+").matcher(StandardCharsets.ISO_8859_1.decode(text));
        // Each number is stored as '0' plus the number, so minor version 12 is '<'.
        int minor = version.get(0) == '2' ? Math.max(-1, version.get(1) - '0') : -1;
        ByteOrder order = bigEndian == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        String producer = tag.lookingAt() ? tag.group() : "";
        return new ProducerInfo(format, order, producer.replace("v2." + (char) ('0' + minor), "v2." + minor), minor);
    }

    /** What a reader can find in a data file to confirm that the index gives the right position for a block. */
    enum PositionCheck {
        NONE,
        /** {@code VMD]} stands before the data. */
        MARK,
        /** The block's record begins with a u64 length, a u32 id and the variable's name. */
        NAME
    }

    boolean isAdios1() {
        return format == 3 && minorVersion < 0;
    }

    PositionCheck positionCheck() {
        if (format == 4) {
            return minorVersion >= 5 ? PositionCheck.MARK : PositionCheck.NONE;
        }
        return isAdios1() ? PositionCheck.NONE : PositionCheck.NAME;
    }
}

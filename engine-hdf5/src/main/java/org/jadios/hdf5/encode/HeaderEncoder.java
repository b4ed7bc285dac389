package org.jadios.hdf5.encode;

import java.util.List;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;

/** Writes object headers of version 2, which have a checksum (HDF5 File Format Specification, IV.A.1.b). */
public final class HeaderEncoder {
    /** The most bytes of one message, whose length has 16 bits. */
    static final int MAX_MESSAGE_BYTES = 0xffff;

    private static final int VERSION = 2;
    private static final int FOUR_BYTE_LENGTH = 2;
    private static final int MESSAGE_PREFIX_BYTES = 4;

    private HeaderEncoder() {}

    /** Writes the header of a group or dataset, and returns its address. */
    public static long write(MetadataBuffer out, List<HeaderMessage> messages) {
        long address = out.begin("OHDR");
        int length = 0;
        for (HeaderMessage message : messages) {
            length += MESSAGE_PREFIX_BYTES + message.content().length;
        }
        out.bytes().putByte(VERSION).putByte(FOUR_BYTE_LENGTH).putInt(length);
        finish(out, address, messages);
        return address;
    }

    /** Writes messages apart from a header, and returns the message by which any version of that header includes them. */
    static HeaderMessage writeContinuation(MetadataBuffer out, List<HeaderMessage> messages) {
        long address = out.begin("OCHK");
        finish(out, address, messages);
        return new HeaderMessage(HeaderMessage.CONTINUATION, ElementArray.encode(DataType.INT64, new long[] {
            address, out.address() - address
        }));
    }

    private static void finish(MetadataBuffer out, long address, List<HeaderMessage> messages) {
        for (HeaderMessage message : messages) {
            out.bytes().putByte(message.type()).putShort(message.content().length);
            out.bytes().putByte(message.flags()).put(message.content());
        }
        out.appendChecksum(address);
    }
}

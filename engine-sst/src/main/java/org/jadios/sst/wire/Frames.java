package org.jadios.sst.wire;

import java.nio.ByteBuffer;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.storage.ByteBuilder;

/**
 * The frames of which an SST connection consists. The side that connects first sends 4 bytes with the port on which it
 * listens. Numbers are little-endian.
 *
 * <pre>
 * handshake  "\0HMC", u32 0x01000014, i32 -1, u32 node ID (bit 31 set in the answer), u32 0
 * format     "OIBP", u32 28 + L, u32 2, u32 0, u32 12, u32 L, the format's ID, its description of L bytes
 * message    u8 checksum or 0, "DMC", i32 length, an FFS record of that length
 * </pre>
 */
public final class Frames {
    /** The bytes that precede the frames of the side that connects. */
    public static final int PREAMBLE = 4;

    static final int HEADER = 8;
    static final int HANDSHAKE = 0x434d4800;
    static final int HANDSHAKE_VERSION = 0x01000014;
    static final int HANDSHAKE_REST = 12;
    static final int ANSWER = 1 << 31;
    static final int FORMAT = 0x5042494f;
    static final int FORMAT_VERSION = 2;
    static final int FORMAT_PREFIX = 16 + FormatId.SIZE;
    static final int MESSAGE = 0x434d4400;

    private Frames() {}

    /** Returns the first bytes of the side that connects. It names no port, as nobody is to call it back. */
    public static ByteBuffer greeting(int nodeId) {
        return handshake(new ByteBuilder().putInt(0), nodeId);
    }

    /** Returns the first bytes of the side that accepts. */
    public static ByteBuffer answer(int nodeId) {
        return handshake(new ByteBuilder(), nodeId | ANSWER);
    }

    private static ByteBuffer handshake(ByteBuilder out, int id) {
        return out.putInt(HANDSHAKE)
                .putInt(HANDSHAKE_VERSION)
                .putInt(-1)
                .putInt(id)
                .putInt(0)
                .view();
    }

    /** Returns the frame that describes a message's layout. */
    public static ByteBuffer format(RecordFormat format) {
        int length = format.description().length;
        ByteBuilder out = new ByteBuilder().putInt(FORMAT).putInt(FORMAT_PREFIX + length);
        out.putInt(FORMAT_VERSION).putInt(0).putInt(FormatId.SIZE).putInt(length);
        return format.id().appendTo(out).put(format.description()).view();
    }
}

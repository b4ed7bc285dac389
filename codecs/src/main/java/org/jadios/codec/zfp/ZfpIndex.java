package org.jadios.codec.zfp;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jadios.codec.Payload;
import org.jadios.storage.MemoryBudget;

/**
 * Finds the bit at which each {@linkplain ZfpField piece} begins in a zfp stream whose zfp blocks vary in size.
 *
 * <p>jadios appends an index to a stream of several pieces, where zfp never reads: the bits of each piece as a u32, and
 * then the eight characters {@code jadiosZ1}. A stream without one is read through once.
 */
final class ZfpIndex {
    private static final byte[] MARK = "jadiosZ1".getBytes(StandardCharsets.US_ASCII);
    private static final int SCANNED_BITS = Byte.SIZE * 256 * 1024;

    private ZfpIndex() {}

    static ByteBuffer encode(int[] pieceBits) {
        ByteBuffer index = ByteBuffer.allocate(Integer.BYTES * pieceBits.length + MARK.length)
                .order(ByteOrder.LITTLE_ENDIAN);
        index.asIntBuffer().put(pieceBits);
        return index.put(Integer.BYTES * pieceBits.length, MARK);
    }

    /** Returns the first bit of each piece, and then the end of the last. */
    static long[] find(Payload stream, ZfpField field, ZfpMode mode) {
        long pieces = field.pieces();
        MemoryBudget.ONE_ALLOCATION.admit(Long.BYTES * pieces, "The index of a zfp block");
        long[] starts = new long[Math.toIntExact(pieces + 1)];
        long streamSize = stream.size() - Integer.BYTES * pieces - MARK.length;
        if (pieces > 1
                && streamSize > 0
                && stream.fetch(stream.size() - MARK.length, MARK.length).equals(ByteBuffer.wrap(MARK))) {
            ByteBuffer index = stream.fetch(streamSize, Math.toIntExact(Integer.BYTES * pieces));
            for (int piece = 0; piece < pieces; piece++) {
                starts[piece + 1] = starts[piece] + Integer.toUnsignedLong(index.getInt());
            }
            requireEnd(stream.slice(0, streamSize), starts[(int) pieces]);
        } else {
            scan(stream, field, mode, starts);
            requireEnd(stream, starts[(int) pieces]);
        }
        return starts;
    }

    private static void scan(Payload stream, ZfpField field, ZfpMode mode, long[] starts) {
        ZfpDecoder decoder = new ZfpDecoder(field.number, field.ndim, mode);
        long fetched = SCANNED_BITS;
        BitInput in = new BitInput(stream, 0, fetched);
        for (int piece = 0; piece < starts.length - 1; piece++) {
            for (int left = field.box(piece).zfpBlocks(); left > 0; left--) {
                if (in.positionInStream() + ZfpMode.ALL_BITS > fetched) {
                    fetched = in.positionInStream() + SCANNED_BITS;
                    in = new BitInput(stream, in.positionInStream(), fetched);
                }
                decoder.skip(in);
            }
            starts[piece + 1] = in.positionInStream();
        }
    }

    /** A stream has no checksum, but damage or a wrong shape rarely lets its last zfp block end in its last word. */
    static void requireEnd(Payload stream, long bits) {
        long unused = stream.size() - (bits + 7) / Byte.SIZE;
        if (unused < 0) {
            throw stream.damaged("it ends before its last zfp block");
        } else if (unused >= Long.BYTES) {
            throw stream.damaged(unused + " bytes are left after its last zfp block");
        }
    }
}

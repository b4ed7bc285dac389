package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.storage.ByteBuilder;

/**
 * The record of {@code md.idx} that commits a step. It says where the step's metadata and each writer's data are.
 *
 * <pre>
 * u8 's', u64 length of the rest, u64 position in md.0, u64 size there, u64 F,
 * for each writer: F pairs of u64 position and size, then a last position
 * </pre>
 *
 * A writer's data is one logical stream, split into F + 1 segments of its subfile. jadios always stores F = 0: all writers
 * of a subfile get the position at which the step began, and their blocks lie among each other after it.
 *
 * @param bytes the whole record
 */
public record StepRecord(ByteBuffer bytes, int writers) {
    /** The first byte. */
    public static final byte KIND = 's';

    /** The bytes of any index record's kind and length. */
    public static final int PREFIX = 9;

    /** The bytes of any index record before those of its writers. */
    public static final int FIXED = PREFIX + 24;

    /** Appends a record without flushes, and returns a view of it. */
    public static StepRecord append(ByteBuilder out, long position, long size, long[] bases) {
        int start = out.size();
        out.putByte(KIND).putLong(lengthFor(bases.length, 0)).putLong(position).putLong(size);
        out.putLong(0).putLongs(bases, bases.length);
        return new StepRecord(out.view().slice(start, out.size() - start).order(ByteOrder.LITTLE_ENDIAN), bases.length);
    }

    /** Returns the length field of a record with these counts, or -1 if there is no such record. */
    public static long lengthFor(int writers, long flushes) {
        return writers < 1 || flushes < 0 || flushes > MetadataBytes.LIMIT / 32 / writers
                ? -1
                : 8 * (3 + writers * (2 * flushes + 1));
    }

    /** Returns whether kind, length and flush count agree. */
    public boolean isWellFormed() {
        return bytes.get(0) == KIND && bytes.getLong(1) == lengthFor(writers, bytes.getLong(PREFIX + 16));
    }

    /** Returns where the step's metadata begins in {@code md.0}. */
    public long metadataPosition() {
        return bytes.getLong(PREFIX);
    }

    /** Returns the size of the step's metadata. */
    public long metadataSize() {
        return bytes.getLong(PREFIX + 8);
    }

    /** Replaces some offsets in a writer's logical stream by their {@link #position}. {@link MetaArrayLayout#NO_DATA} stays. */
    void toPositions(int writer, long[] offsets, int from, int to) {
        boolean oneSegment = bytes.limit() - FIXED == 8 * writers;
        long base = bytes.getLong(FIXED + 8 * writer);
        if (oneSegment && base == 0) {
            // So it is in the first step, which is all that a checkpoint has.
            return;
        }
        for (int i = from; i < to; i++) {
            if (offsets[i] != MetaArrayLayout.NO_DATA) {
                offsets[i] = oneSegment ? base + offsets[i] : position(writer, offsets[i]);
            }
        }
    }

    /** Returns the position in a writer's subfile of an offset in its logical stream. */
    public long position(int writer, long offset) {
        int length = (bytes.limit() - FIXED) / writers;
        int at = FIXED + writer * length;
        long rest = offset;
        for (int last = at + length - 8; at < last && rest >= bytes.getLong(at + 8); at += 16) {
            rest -= bytes.getLong(at + 8);
        }
        return bytes.getLong(at) + rest;
    }
}

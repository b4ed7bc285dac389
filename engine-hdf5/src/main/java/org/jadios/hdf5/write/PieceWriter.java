package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.hdf5.encode.ChunkCompression;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.parse.Filter;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteTarget;

/** Takes the pieces of one array that a rank owns: computes their checksums, compresses them if need be, and stores them. */
final class PieceWriter implements PieceAssembly.Store {
    static final int PAGES_PER_PIECE = BufferPool.PIECE / Hdf5Checksums.PAGE;

    private final StepPlan.Placed array;
    private final ArrayPlan plan;
    private final ByteTarget file;
    private final PackedChunks packed;
    private final long[] pieces;
    private final int[] checksums;
    private final long[] offsets;
    private final int[] lengths;
    private final int[] skipped;
    private byte[] smallArray = {};

    /** Prepares for the pieces of the given rising numbers. */
    PieceWriter(StepPlan.Placed array, long[] pieces, ByteTarget file, PackedChunks packed) {
        this.array = array;
        this.pieces = pieces;
        this.file = file;
        this.packed = packed;
        plan = array.plan();
        checksums =
                new int[!plan.storage.checksums() ? 0 : pieces.length * (plan.chunks == null ? PAGES_PER_PIECE : 1)];
        offsets = new long[array.address() == StepPlan.PACKED ? pieces.length : 0];
        lengths = new int[offsets.length];
        skipped = new int[offsets.length];
    }

    @Override
    public void accept(long piece, ByteBuffer bytes) {
        int slot = Arrays.binarySearch(pieces, piece);
        if (checksums.length > 0 && plan.chunks != null) {
            checksums[slot] = Hdf5Checksums.crc(bytes);
        } else if (checksums.length > 0) {
            for (int page = 0; page * Hdf5Checksums.PAGE < bytes.limit(); page++) {
                checksums[slot * PAGES_PER_PIECE + page] = Hdf5Checksums.ofPage(bytes, page * Hdf5Checksums.PAGE);
            }
        }
        if (array.address() == StepPlan.WITH_METADATA) {
            smallArray = new byte[bytes.remaining()];
            bytes.get(smallArray);
        } else if (array.address() == StepPlan.PACKED) {
            compressAndPack(slot, bytes);
        } else {
            file.write(array.address() + piece * array.stride(), bytes);
        }
    }

    private void compressAndPack(int slot, ByteBuffer plain) {
        ChunkCompression compression = plan.compression;
        if (compression == null) {
            pack(slot, plain);
            return;
        }
        byte[] bytes = new byte[plain.limit()];
        plain.get(0, bytes);
        byte[] stored = compression.encode(bytes, plan.size);
        if (stored != null && compression.isLossy() && (checksums.length > 0 || plan.uneven)) {
            byte[] read = Filter.decode(compression.filters(plan.size), 0, stored, bytes.length);
            if (plan.uneven && !keepsZeros(bytes, read)) {
                stored = null;
            } else if (checksums.length > 0) {
                checksums[slot] = Hdf5Checksums.crc(ByteBuffer.wrap(read));
            }
        }
        skipped[slot] =
                stored != null ? 0 : (1 << compression.filters(plan.size).size()) - 1;
        pack(slot, stored != null ? ByteBuffer.wrap(stored) : plain);
    }

    /** Holes must read as zero, and in a chunk they look like any other zeros. */
    private boolean keepsZeros(byte[] written, byte[] read) {
        byte[] zero = new byte[plan.size];
        for (int at = 0; at < written.length; at += plan.size) {
            if (Arrays.equals(written, at, at + plan.size, zero, 0, plan.size)
                    && !Arrays.equals(read, at, at + plan.size, zero, 0, plan.size)) {
                return false;
            }
        }
        return true;
    }

    private void pack(int slot, ByteBuffer stored) {
        lengths[slot] = stored.remaining();
        offsets[slot] = packed.append(stored);
    }

    /** Returns the elements of an array that goes with the metadata, or no bytes if no block touches it. */
    byte[] smallArray() {
        return smallArray;
    }

    PieceReport report(byte[] minMax) {
        return new PieceReport(minMax, pieces, checksums, offsets, lengths, skipped);
    }
}

package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jadios.hdf5.encode.ChunkCompression;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.parse.Filter;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteTarget;
import org.jspecify.annotations.Nullable;

/** Takes the pieces of one array that a rank owns: computes their checksums, compresses them if need be, and stores them. */
final class PieceWriter implements PieceAssembly.Store {
    static final int PAGES_PER_PIECE = BufferPool.PIECE / Hdf5Checksums.PAGE;

    private final StepPlan.Placed array;
    private final ArrayPlan plan;
    private final ByteTarget file;
    private final PackedChunks packed;
    private final long[] pieces;
    private final long[] checksums;
    private final long[] offsets;
    private final int[] lengths;
    private final int[] skipped;

    /** Null unless the array's filter is lossy. */
    private final @Nullable LossyChunks lossy;

    private byte[] smallArray = {};

    /** Prepares for the pieces of the given rising numbers. */
    PieceWriter(StepPlan.Placed array, long[] pieces, ByteTarget file, PackedChunks packed) {
        this.array = array;
        this.pieces = pieces;
        this.file = file;
        this.packed = packed;
        plan = array.plan();
        checksums =
                new long[!plan.storage.checksums() ? 0 : pieces.length * (plan.chunks == null ? PAGES_PER_PIECE : 1)];
        offsets = new long[array.address() == StepPlan.PACKED ? pieces.length : 0];
        lengths = new int[offsets.length];
        skipped = new int[offsets.length];
        lossy = plan.compression != null && plan.compression.isLossy() ? new LossyChunks(plan) : null;
    }

    @Override
    public void accept(long piece, List<Integer> blocks, ByteBuffer bytes) {
        int slot = Arrays.binarySearch(pieces, piece);
        if (checksums.length > 0 && plan.chunks != null) {
            checksums[slot] = checksumOf(bytes);
        } else if (checksums.length > 0) {
            for (int page = 0; page * Hdf5Checksums.PAGE < bytes.limit(); page++) {
                checksums[slot * PAGES_PER_PIECE + page] =
                        Integer.toUnsignedLong(Hdf5Checksums.ofPage(bytes, page * Hdf5Checksums.PAGE));
            }
        }
        if (array.address() == StepPlan.WITH_METADATA) {
            smallArray = new byte[bytes.remaining()];
            bytes.get(smallArray);
        } else if (array.address() == StepPlan.PACKED) {
            compressAndPack(slot, blocks, bytes);
        } else {
            file.write(array.address() + piece * array.stride(), bytes);
        }
    }

    private void compressAndPack(int slot, List<Integer> blocks, ByteBuffer plain) {
        ChunkCompression compression = plan.compression;
        if (compression == null) {
            pack(slot, plain);
            return;
        }
        byte[] bytes = new byte[plain.limit()];
        plain.get(0, bytes);
        byte[] stored = compression.encode(bytes, plan.size);
        if (lossy != null) {
            byte[] read =
                    stored == null ? bytes : Filter.decode(compression.filters(plan.size), 0, stored, bytes.length);
            if (stored != null && !lossy.holesAreZero(pieces[slot], blocks, read)) {
                stored = null;
                read = bytes;
            }
            if (checksums.length > 0) {
                // With that of the stored bytes, a reader can verify a chunk and decode only a part of it.
                checksums[slot] = checksumOf(ByteBuffer.wrap(read))
                        | (stored == null ? 0 : checksumOf(ByteBuffer.wrap(stored)) << Integer.SIZE);
            }
            lossy.scan(pieces[slot], blocks, read);
        }
        skipped[slot] =
                stored != null ? 0 : (1 << compression.filters(plan.size).size()) - 1;
        pack(slot, stored != null ? ByteBuffer.wrap(stored) : plain);
    }

    private static long checksumOf(ByteBuffer bytes) {
        return Integer.toUnsignedLong(Hdf5Checksums.crc(bytes));
    }

    private void pack(int slot, ByteBuffer stored) {
        lengths[slot] = stored.remaining();
        offsets[slot] = packed.append(stored);
    }

    /** Returns the elements of an array that goes with the metadata, or no bytes if no block touches it. */
    byte[] smallArray() {
        return smallArray;
    }

    PieceReport report(byte[] minMax, byte[] flags) {
        return new PieceReport(
                minMax,
                flags,
                lossy == null ? new byte[0] : lossy.report(),
                pieces,
                checksums,
                offsets,
                lengths,
                skipped);
    }
}

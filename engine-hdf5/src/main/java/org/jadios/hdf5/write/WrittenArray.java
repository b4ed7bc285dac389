package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.hdf5.encode.ChunkCompression;
import org.jadios.hdf5.encode.ChunkTree;
import org.jadios.hdf5.encode.DatasetMessages;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.encode.StoredChunk;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * An array of the current step whose elements all ranks have stored, and for which rank 0 has yet to write a dataset.
 *
 * @param variable with the min/max of its blocks
 * @param address that of a contiguous dataset's elements
 * @param chunks those of a chunked dataset, by rising number
 * @param checksums one for each page or for each of those chunks, or null if there are to be none
 */
@SuppressWarnings("ArrayRecordComponent")
record WrittenArray(
        StoredVariable variable, ArrayPlan plan, long address, List<StoredChunk> chunks, long @Nullable [] checksums) {
    private record CheckedChunk(StoredChunk chunk, long checksum) {}

    /**
     * Joins what the ranks report of an array, and adds the elements of a small one to the metadata.
     *
     * @param reports one for each rank
     * @param packedStarts where each rank's packed chunks begin
     */
    static WrittenArray of(
            StepPlan.Placed array,
            List<PieceReport> reports,
            long[] packedStarts,
            byte[] smallArray,
            MetadataBuffer out) {
        ArrayPlan plan = array.plan();
        StoredVariable variable = withMinMax(plan, reports);
        long bytes = plan.elements * plan.size;
        long address = array.address();
        if (address == StepPlan.WITH_METADATA) {
            address = bytes == 0
                    ? MetadataBuffer.UNDEFINED
                    : out.appendData(smallArray.length > 0 ? smallArray : new byte[(int) bytes]);
        }
        boolean checked = plan.storage.checksums();
        if (plan.chunks == null) {
            return new WrittenArray(variable, plan, address, List.of(), checked ? pageChecksums(bytes, reports) : null);
        }
        List<CheckedChunk> chunks = new ArrayList<>();
        for (int rank = 0; rank < reports.size(); rank++) {
            PieceReport report = reports.get(rank);
            for (int i = 0; i < report.pieces().length; i++) {
                long number = report.pieces()[i];
                StoredChunk chunk = address == StepPlan.PACKED
                        ? new StoredChunk(
                                number,
                                packedStarts[rank] + report.offsets()[i],
                                report.lengths()[i],
                                report.skipped()[i])
                        : new StoredChunk(number, address + number * array.stride(), plan.storedBytes(number), 0);
                chunks.add(new CheckedChunk(chunk, checked ? report.checksums()[i] : 0));
            }
        }
        chunks.sort(Comparator.comparingLong(each -> each.chunk.number()));
        return new WrittenArray(
                variable,
                plan,
                MetadataBuffer.UNDEFINED,
                chunks.stream().map(CheckedChunk::chunk).toList(),
                checked ? chunks.stream().mapToLong(CheckedChunk::checksum).toArray() : null);
    }

    private static StoredVariable withMinMax(ArrayPlan plan, List<PieceReport> reports) {
        ByteBuilder minMax = new ByteBuilder();
        ByteBuilder flags = new ByteBuilder();
        for (PieceReport report : reports) {
            minMax.put(report.minMax());
            flags.put(report.flags());
        }
        byte[] pairs = minMax.toArray();
        ChunkCompression compression = plan.compression;
        if (compression != null && compression.isLossy()) {
            new LossyChunks(plan).replaceMinMax(pairs, reports);
        }
        StoredVariable variable = plan.variable;
        BlockTable blocks = variable.blocks();
        return new StoredVariable(
                variable.spec(),
                variable.shape(),
                variable.joinedDimension(),
                new BlockTable(
                        blocks.ndim(), blocks.writers(), blocks.starts(), blocks.counts(), pairs, flags.toArray()),
                variable.content());
    }

    private static long[] pageChecksums(long bytes, List<PieceReport> reports) {
        long[] checksums = new long[Math.toIntExact(Hdf5Checksums.pages(bytes))];
        for (PieceReport report : reports) {
            for (int i = 0; i < report.pieces().length; i++) {
                int first = (int) report.pieces()[i] * PieceWriter.PAGES_PER_PIECE;
                int count = Math.min(PieceWriter.PAGES_PER_PIECE, checksums.length - first);
                System.arraycopy(report.checksums(), i * PieceWriter.PAGES_PER_PIECE, checksums, first, count);
            }
        }
        return checksums;
    }

    /** Writes the index of a chunked array, and returns the messages that describe a dataset of this array alone. */
    List<HeaderMessage> describe(MetadataBuffer out, byte[] datatype) {
        ChunkGrid grid = plan.chunks;
        if (grid == null) {
            return DatasetMessages.contiguous(datatype, plan.extents, address, plan.elements * plan.size);
        }
        ChunkTree index = new ChunkTree(grid.chunkShape(), plan.size);
        chunks.forEach(chunk -> index.add(out, grid.box(chunk.number()).start(), chunk));
        List<HeaderMessage> messages =
                DatasetMessages.chunked(datatype, grid, plan.extents, new byte[0], index.write(out));
        ChunkCompression compression = plan.compression;
        if (compression != null) {
            messages.add(compression.message(plan.size));
        }
        return messages;
    }

    /** Returns a row for each chunk of a chunked array that has checksums: its number and its checksum. */
    long[] chunkChecksumRows() {
        long[] known = Objects.requireNonNull(checksums);
        long[] rows = new long[2 * chunks.size()];
        Arrays.setAll(rows, i -> i % 2 == 0 ? chunks.get(i / 2).number() : known[i / 2]);
        return rows;
    }
}

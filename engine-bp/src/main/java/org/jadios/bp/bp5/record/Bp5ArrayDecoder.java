package org.jadios.bp.bp5.record;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.BlockFlags;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one array of one BP5 step: reads each writer's list of blocks, and joins them into one table with their
 * locations.
 */
final class Bp5ArrayDecoder {
    private final CommittedStep commit;
    private final VariableSpec<?> spec;
    private final List<Bp5Step.Put> puts;
    private final int ndim;
    private final Bp5ChunkLocations locations;
    private boolean compressed;
    private int next;

    Bp5ArrayDecoder(CommittedStep commit, VariableSpec<?> spec, List<Bp5Step.Put> puts) {
        this.commit = commit;
        this.spec = spec;
        this.puts = puts;
        ndim = dimensions(puts.get(0));
        int blocks = 0;
        for (Bp5Step.Put put : puts) {
            if (dimensions(put) != ndim) {
                throw put.record().damaged(put.member().field(), "the array has other dimensions than " + ndim);
            }
            blocks += blockCount(put);
        }
        locations = new Bp5ChunkLocations(
                new long[blocks],
                new long[blocks],
                new long[blocks],
                new long[blocks],
                commit.header(),
                commit.sample());
    }

    private static MetaArrayLayout arrayLayout(Bp5Step.Put put) {
        return Objects.requireNonNull(put.member().arrayLayout());
    }

    private static int dimensions(Bp5Step.Put put) {
        long dimensions = put.record()
                .integer(put.member().field().offset(), arrayLayout(put).dims());
        if (dimensions < 1 || dimensions > MetaArrayLayout.MOST_DIMENSIONS) {
            throw put.record().damaged(put.member().field(), "the array has " + dimensions + " dimensions");
        }
        return (int) dimensions;
    }

    /** Returns a writer's number of blocks, after checking that its record is long enough to hold their counts. */
    private int blockCount(Bp5Step.Put put) {
        int at = put.member().field().offset();
        MetaArrayLayout arrayLayout = arrayLayout(put);
        long blocks = put.record().integer(at, arrayLayout.blockCount());
        put.record()
                .array(
                        at,
                        arrayLayout.counts(),
                        blocks,
                        ndim * Math.max(4, Math.min(8, arrayLayout.counts().size())));
        return (int) blocks;
    }

    StoredVariable decode() {
        List<BlockTable> tables = new ArrayList<>(puts.size());
        for (Bp5Step.Put put : puts) {
            tables.add(decodeBlocks(put));
        }
        BlockTable blocks = BlockTable.join(tables);
        long[] shape = new long[spec.kind() == Kind.LOCAL_ARRAY ? 0 : ndim];
        Bp5Step.Put first = puts.get(0);
        first.record()
                .integers(first.member().field().offset(), arrayLayout(first).shape(), shape.length, shape, 0);
        if (commit.header().columnMajor()) {
            reverseEach(shape, ndim);
            reverseEach(blocks.starts(), ndim);
            reverseEach(blocks.counts(), ndim);
        }
        int joined = -1;
        for (int d = 0; d < ndim && spec.kind() == Kind.JOINED_ARRAY; d++) {
            joined = shape[d] == MetaArrayLayout.JOINED ? d : joined;
        }
        if (spec.kind() == Kind.JOINED_ARRAY && joined < 0) {
            throw first.record().damaged(first.member().field(), "the joined array has no joined dimension");
        }
        ChecksumTrailer trailer = commit.block().trailer();
        boolean checked = commit.checked() && trailer != null && trailer.pageChecksums();
        return new StoredVariable(
                spec, shape, joined, blocks, new StoredVariable.Chunks(null, compressed, checked, locations));
    }

    /** Returns the table of one writer's blocks, and adds their locations to those of the earlier writers. */
    private BlockTable decodeBlocks(Bp5Step.Put put) {
        VariableRecord record = put.record();
        MetaArrayLayout arrayLayout = arrayLayout(put);
        int at = put.member().field().offset();
        int blocks = blockCount(put);
        int[] writers = new int[blocks];
        if (record.writer != 0) {
            Arrays.fill(writers, record.writer);
        }
        long[] counts = new long[blocks * ndim];
        record.integers(at, arrayLayout.counts(), counts.length, counts, 0);
        long[] starts = new long[spec.kind() == Kind.GLOBAL_ARRAY ? counts.length : 0];
        if (spec.kind() == Kind.GLOBAL_ARRAY) {
            record.integers(at, arrayLayout.starts(), starts.length, starts, 0);
        }
        byte[] minMax = null;
        byte[] flags = null;
        FfsStruct.Field pairs = arrayLayout.minMax();
        if (pairs != null && record.pointer(at, pairs) != 0 && isMinMaxMeaningful()) {
            int pair = 2 * spec.elementSize();
            int first = record.array(at, pairs, blocks, pair);
            minMax = record.elements(first, (long) blocks * pair, spec.type());
            flags = flags(record, first + (long) blocks * pair, blocks, arrayLayout.storedSizes() != null);
        }
        addLocations(record, arrayLayout, at, blocks);
        return new BlockTable(ndim, writers, starts, counts, minMax, flags);
    }

    /** Returns the flags at an offset of a record, or what is sure of the blocks of a step that was written without them. */
    private byte @Nullable [] flags(VariableRecord record, long at, int blocks, boolean hasOperator) {
        ChecksumTrailer trailer = commit.block().trailer();
        if (trailer == null) {
            return null;
        }
        if (trailer.blockFlags()) {
            return record.elements(at, blocks, DataType.INT8);
        }
        byte[] flags = new byte[blocks];
        Arrays.fill(flags, (byte) (hasOperator ? 0 : BlockFlags.EXACT));
        return flags;
    }

    /** jadios stores min/max fields for every array, and zeros in them where it computes none. */
    private boolean isMinMaxMeaningful() {
        ChecksumTrailer trailer = commit.block().trailer();
        return spec.type().isReal()
                && spec.elementSize() == spec.type().size()
                && (trailer == null || trailer.minMax());
    }

    private void addLocations(VariableRecord record, MetaArrayLayout arrayLayout, int at, int blocks) {
        long[] positions = locations.positions();
        long[] sizes = locations.compressedSizes();
        record.integers(at, arrayLayout.locations(), blocks, positions, next);
        FfsStruct.Field storedSizes = arrayLayout.storedSizes();
        if (storedSizes != null) {
            record.integers(at, storedSizes, blocks, sizes, next);
            compressed = true;
        }
        ChecksumTrailer trailer = commit.block().trailer();
        long key = trailer == null
                ? 0
                : PageChecksums.of(trailer.salt(), commit.step(), record.writer).key();
        int end = next + blocks;
        fill(locations.checksumKeys(), next, end, key);
        fill(locations.subfiles(), next, end, commit.map().subfile(record.writer));
        if (storedSizes == null) {
            fill(sizes, next, end, Bp5ChunkLocations.PLAIN);
        }
        for (int block = next; storedSizes != null && block < end; block++) {
            sizes[block] = Math.max(0, sizes[block]);
        }
        commit.record().toPositions(record.writer, positions, next, end);
        next = end;
    }

    /** Fills by doubling, since the copies are fast even before the JIT has compiled anything. */
    private static void fill(long[] array, int from, int to, long value) {
        if (from < to) {
            array[from] = value;
        }
        for (int done = 1; done < to - from; done *= 2) {
            System.arraycopy(array, from, array, from + done, Math.min(done, to - from - done));
        }
    }

    /** Turns each group of numbers from column-major to row-major order, or back. */
    private static void reverseEach(long[] values, int group) {
        for (int at = 0; at < values.length; at += group) {
            for (int low = at, high = at + group - 1; low < high; low++, high--) {
                long swapped = values[low];
                values[low] = values[high];
                values[high] = swapped;
            }
        }
    }
}

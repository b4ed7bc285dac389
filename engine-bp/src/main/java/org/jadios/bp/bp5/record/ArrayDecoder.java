package org.jadios.bp.bp5.record;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jadios.Kind;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;

/** Joins the writers' descriptors of one array into its table of blocks. */
final class ArrayDecoder {
    private final CommittedStep commit;
    private final VariableSpec<?> spec;
    private final List<Bp5Step.Put> puts;
    private final int ndim;
    private final Bp5ChunkLocations locations;
    private boolean compressed;
    private int next;

    ArrayDecoder(CommittedStep commit, VariableSpec<?> spec, List<Bp5Step.Put> puts) {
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
                new long[blocks], new long[blocks], new long[blocks], new long[blocks], commit.header());
    }

    private static MetaArrayLayout descriptor(Bp5Step.Put put) {
        return Objects.requireNonNull(put.member().descriptor());
    }

    private static int dimensions(Bp5Step.Put put) {
        long dimensions = put.record()
                .integer(put.member().field().offset(), descriptor(put).dims());
        if (dimensions < 1 || dimensions > MetaArrayLayout.MOST_DIMENSIONS) {
            throw put.record().damaged(put.member().field(), "the array has " + dimensions + " dimensions");
        }
        return (int) dimensions;
    }

    /** Returns a writer's number of blocks, which is believed only if the record has room for their counts. */
    private int blockCount(Bp5Step.Put put) {
        int at = put.member().field().offset();
        MetaArrayLayout descriptor = descriptor(put);
        long blocks = put.record().integer(at, descriptor.blockCount());
        put.record()
                .array(
                        at,
                        descriptor.counts(),
                        blocks,
                        ndim * Math.max(4, Math.min(8, descriptor.counts().size())));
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
                .integers(first.member().field().offset(), descriptor(first).shape(), shape.length, shape, 0);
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
        boolean checked = commit.checked() && trailer != null && trailer.pageSums();
        return new StoredVariable(
                spec, shape, joined, blocks, new StoredVariable.Chunks(null, compressed, checked, locations));
    }

    /** Returns the table of one writer's blocks, and adds their locations to those of the earlier writers. */
    private BlockTable decodeBlocks(Bp5Step.Put put) {
        VariableRecord record = put.record();
        MetaArrayLayout descriptor = descriptor(put);
        int at = put.member().field().offset();
        int blocks = blockCount(put);
        int[] writers = new int[blocks];
        Arrays.fill(writers, record.writer);
        long[] counts = new long[blocks * ndim];
        record.integers(at, descriptor.counts(), counts.length, counts, 0);
        long[] starts = new long[spec.kind() == Kind.GLOBAL_ARRAY ? counts.length : 0];
        if (spec.kind() == Kind.GLOBAL_ARRAY) {
            record.integers(at, descriptor.starts(), starts.length, starts, 0);
        }
        byte[] minMax = null;
        FfsStruct.Field pairs = descriptor.minMax();
        if (pairs != null && record.pointer(at, pairs) != 0 && isMinMaxMeaningful()) {
            int pair = 2 * spec.elementSize();
            minMax = record.elements(record.array(at, pairs, blocks, pair), (long) blocks * pair, spec.type());
        }
        addLocations(record, descriptor, at, blocks);
        return new BlockTable(ndim, writers, starts, counts, minMax);
    }

    /** jadios stores min/max fields for every array, and zeros in them where it computes none. */
    private boolean isMinMaxMeaningful() {
        ChecksumTrailer trailer = commit.block().trailer();
        return spec.type().isReal()
                && spec.elementSize() == spec.type().size()
                && (trailer == null || trailer.minMax());
    }

    private void addLocations(VariableRecord record, MetaArrayLayout descriptor, int at, int blocks) {
        long[] positions = locations.positions();
        long[] sizes = locations.compressedSizes();
        record.integers(at, descriptor.locations(), blocks, positions, next);
        FfsStruct.Field storedSizes = descriptor.storedSizes();
        if (storedSizes != null) {
            record.integers(at, storedSizes, blocks, sizes, next);
            compressed = true;
        }
        ChecksumTrailer trailer = commit.block().trailer();
        long key = trailer == null
                ? 0
                : PageChecksums.of(trailer.salt(), commit.step(), record.writer).key();
        int end = next + blocks;
        Arrays.fill(locations.checksumKeys(), next, end, key);
        Arrays.fill(locations.subfiles(), next, end, commit.map().subfile(record.writer));
        for (; next < end; next++) {
            if (positions[next] != MetaArrayLayout.NO_DATA) {
                positions[next] = commit.record().position(record.writer, positions[next]);
            }
            sizes[next] = storedSizes == null ? Bp5ChunkLocations.PLAIN : Math.max(0, sizes[next]);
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

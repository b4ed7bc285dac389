package org.jadios.bp.bp5.read;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jadios.Kind;
import org.jadios.bp.bp5.layout.ChecksumTrailer;
import org.jadios.bp.bp5.layout.FfsStruct;
import org.jadios.bp.bp5.layout.MetaArrayLayout;
import org.jadios.bp.bp5.layout.PageChecksums;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/** Joins the writers' descriptors of one array into its table of blocks. */
final class ArrayDecoder {
    private final CommittedStep commit;
    private final VariableSpec<?> spec;
    private final List<Bp5Step.Put> puts;
    private final int ndim;
    private final int[] writers;
    private final long[] starts;
    private final long[] counts;
    private final long[] addresses;
    private byte @Nullable [] minMax;
    private boolean compressed;
    private int next;

    ArrayDecoder(CommittedStep commit, VariableSpec<?> spec, List<Bp5Step.Put> puts) {
        this.commit = commit;
        this.spec = spec;
        this.puts = puts;
        ndim = dimensions(puts.get(0));
        long total = 0;
        for (Bp5Step.Put put : puts) {
            if (dimensions(put) != ndim) {
                throw put.record().damaged(put.member().field(), "the array has other dimensions than " + ndim);
            }
            total += blockCount(put);
        }
        int blocks = (int) total;
        writers = new int[blocks];
        counts = new long[blocks * ndim];
        starts = spec.kind() == Kind.GLOBAL_ARRAY ? new long[counts.length] : new long[0];
        addresses = new long[Math.multiplyExact(blocks, BlockAddress.WORDS)];
        ChecksumTrailer trailer = commit.block().trailer();
        boolean ordered =
                spec.type().isReal() && spec.elementSize() == spec.type().size();
        minMax = ordered && (trailer == null || trailer.minMax())
                ? new byte[Math.multiplyExact(blocks, 2 * spec.elementSize())]
                : null;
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
        puts.forEach(this::addBlocks);
        long[] shape = new long[spec.kind() == Kind.LOCAL_ARRAY ? 0 : ndim];
        Bp5Step.Put first = puts.get(0);
        first.record()
                .integers(first.member().field().offset(), descriptor(first).shape(), shape.length, shape, 0);
        if (commit.header().columnMajor()) {
            reverseEach(shape, ndim);
            reverseEach(starts, ndim);
            reverseEach(counts, ndim);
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
                spec,
                shape,
                joined,
                new BlockTable(ndim, writers, starts, counts, minMax),
                new StoredVariable.Units(
                        null,
                        compressed,
                        checked,
                        addresses,
                        commit.header().bytes().array()));
    }

    private void addBlocks(Bp5Step.Put put) {
        VariableRecord record = put.record();
        MetaArrayLayout descriptor = descriptor(put);
        int at = put.member().field().offset();
        int blocks = blockCount(put);
        Arrays.fill(writers, next, next + blocks, record.writer);
        record.integers(at, descriptor.counts(), blocks * ndim, counts, next * ndim);
        if (spec.kind() == Kind.GLOBAL_ARRAY) {
            record.integers(at, descriptor.starts(), blocks * ndim, starts, next * ndim);
        }
        FfsStruct.Field pairs = descriptor.minMax();
        if (pairs == null || record.pointer(at, pairs) == 0) {
            minMax = null;
        } else if (minMax != null) {
            int pair = 2 * spec.elementSize();
            byte[] stored = record.elements(record.array(at, pairs, blocks, pair), (long) blocks * pair, spec.type());
            System.arraycopy(stored, 0, minMax, next * pair, stored.length);
        }
        addAddresses(record, descriptor, at, blocks);
        next += blocks;
    }

    private void addAddresses(VariableRecord record, MetaArrayLayout descriptor, int at, int blocks) {
        long[] locations = new long[blocks];
        long[] sizes = new long[blocks];
        record.integers(at, descriptor.locations(), blocks, locations, 0);
        FfsStruct.Field storedSizes = descriptor.storedSizes();
        if (storedSizes != null) {
            record.integers(at, storedSizes, blocks, sizes, 0);
            compressed = true;
        }
        ChecksumTrailer trailer = commit.block().trailer();
        long key = trailer == null
                ? 0
                : PageChecksums.of(trailer.salt(), commit.step(), record.writer).key();
        for (int i = 0; i < blocks; i++) {
            long position = locations[i] == MetaArrayLayout.NO_DATA
                    ? MetaArrayLayout.NO_DATA
                    : commit.record().position(record.writer, locations[i]);
            long payload = storedSizes == null ? BlockAddress.PLAIN : Math.max(0, sizes[i]);
            new BlockAddress(commit.map().subfile(record.writer), position, payload, key).store(addresses, next + i);
        }
    }

    /** Turns each group of numbers from column-major to row-major order, or back. */
    static void reverseEach(long[] values, int group) {
        for (int at = 0; at < values.length; at += group) {
            for (int low = at, high = at + group - 1; low < high; low++, high--) {
                long swapped = values[low];
                values[low] = values[high];
                values[high] = swapped;
            }
        }
    }
}

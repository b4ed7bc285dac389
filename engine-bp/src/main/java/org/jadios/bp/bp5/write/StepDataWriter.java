package org.jadios.bp.bp5.write;

import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jadios.DataType;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.aggregation.Subfile;
import org.jadios.bp.bp5.record.BlockLocations;
import org.jadios.bp.bp5.record.PageChecksums;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.DeferredBlocks;
import org.jadios.core.engine.PutData;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.StepSink;
import org.jadios.storage.BlockSource;
import org.jadios.storage.BufferPool;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Writes the array blocks that one rank puts in a step to its BP5 data file, and records where they went.
 *
 * <ul>
 *   <li>A large block is written at once, if the rank can reserve a range of the file by itself.
 *   <li>Other blocks are copied to a staging buffer, and written together later. In a job on several nodes, so are all that
 *       fit into one write of {@link Subfile}, since each call is costly on a shared file system.
 *   <li>A deferred block stays in the program's array until the ranks have agreed on its position, and is written from
 *       there. Only a compressed one is staged.
 * </ul>
 */
final class StepDataWriter implements AutoCloseable {
    private static final int SMALL = 64 * 1024;

    private final Subfile subfile;
    private final StagingBuffer staging;
    private final Workers workers;
    private final boolean async;
    private final BlockLocations places = new BlockLocations();
    private BlockWriter pass;
    private long base;

    StepDataWriter(Subfile subfile, StagingBuffer staging, Workers workers, boolean async) {
        this.subfile = subfile;
        this.staging = staging;
        this.workers = workers;
        this.async = async;
        pass = new BlockWriter(null, workers);
    }

    /** Starts a step whose locations count from the given position, before which all earlier steps lie. */
    void begin(long position, @Nullable PageChecksums sums) {
        base = position;
        pass = new BlockWriter(sums, workers);
        staging.clear();
        places.clear();
    }

    BlockLocations places() {
        return places;
    }

    void put(PutVariable variable, int block, PutData data) {
        BlockScan scan = new BlockScan(data);
        writeOrStage(variable, block, scan);
        places.setMinMax(variable, block, scan);
    }

    private void writeOrStage(PutVariable variable, int block, BlockSource data) {
        long size = data.size();
        Encoder compression = variable.compression();
        if (size == 0 && compression == null) {
            places.set(variable, block, 0, 0);
            return;
        }
        long footprint = pass.footprint(size);
        boolean prefersStage = size < SMALL
                || ((async || footprint <= subfile.singleWriteLimit() - staging.size()) && footprint <= staging.room());
        if (!prefersStage && compression == null && subfile.canReserve()) {
            long position = subfile.reserve(footprint, subfile.alignmentFor(size));
            pass.write(data, subfile, position);
            places.set(variable, block, position - base, size);
        } else if (!prefersStage && compression != null && subfile.isExclusive()) {
            long position = subfile.end();
            places.set(
                    variable,
                    block,
                    position - base,
                    pass.compress(data, describe(variable, block), compression, subfile));
        } else {
            if (subfile.canReserve()
                    && (footprint > staging.room()
                            || (!async && staging.size() >= Math.max(BufferPool.PIECE, subfile.singleWriteLimit())))) {
                drain();
            }
            long offset = staging.size();
            if (compression == null) {
                pass.write(data, staging, staging.reserve(footprint, 1));
            } else {
                size = pass.compress(data, describe(variable, block), compression, staging);
            }
            places.setFloating(variable, block, offset, size);
        }
    }

    private static BlockDescription describe(PutVariable variable, int block) {
        DataType<?, ?> type = variable.declaration().type();
        int ndim = variable.declaration().ndim();
        long[] count = Arrays.copyOfRange(variable.counts(), block * ndim, (block + 1) * ndim);
        return new BlockDescription(type, type.size(), count, ByteOrder.LITTLE_ENDIAN, -1);
    }

    private void drain() {
        if (staging.size() > 0) {
            long position = subfile.reserve(staging.size(), 1);
            staging.copyTo(subfile, position);
            places.settle(position - base);
            staging.clear();
        }
    }

    /** Stores what is staged and the given blocks. Collective. */
    void store(List<StepSink.Deferred> deferred) {
        DeferredBlocks blocks = DeferredBlocks.of(deferred);
        if (!blocks.allPlain()) {
            for (int index = 0, count = blocks.size(); index < count; index++) {
                if (!DeferredBatch.takes(blocks, index)) {
                    put(blocks.variable(index), blocks.block(index), blocks.data(index));
                }
            }
        }
        DeferredBatch batch = new DeferredBatch(blocks, staging, subfile, pass, places, base);
        subfile.writeTogether(batch.size(), batch);
        staging.clear();
    }

    @Override
    public void close() {
        staging.close();
    }
}

package org.jadios.core.write;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.codec.Operation;
import org.jadios.codec.plain.NullCodec;
import org.jadios.core.engine.Failures;
import org.jadios.core.publish.DatasetPaths;
import org.jadios.storage.BlockSource;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Workers;

/**
 * Wraps the lossy encoder of one array, so that a block which it declines is stored exactly, with ADIOS2's {@code null}
 * operator. The encoder may decline at a block's last element, so its output is staged until it has finished. So is a block
 * that can only be read once and in order.
 */
final class ExactFallback implements Encoder {
    private static final long DEFAULT_BUFFER = 32L << 20;

    /** The buffers are sized as if at most this many ranks shared one heap. */
    private static final int MOST_RANKS_SHARING = 64;

    private final Encoder lossy;
    private final String variable;
    private final WriterOpening opening;
    private final Communicator comm;
    private boolean warned;

    private ExactFallback(Encoder lossy, String variable, WriterOpening opening, Communicator comm) {
        this.lossy = lossy;
        this.variable = variable;
        this.opening = opening;
        this.comm = comm;
    }

    /** Returns a writer's operations by variable name, with the lossy ones wrapped. */
    static Map<String, Encoder> wrap(WriterOpening opening, Communicator comm) {
        Map<String, Encoder> wrapped = new HashMap<>(opening.operations());
        for (Map.Entry<String, Encoder> operation : wrapped.entrySet()) {
            if (operation.getValue().isLossy()) {
                operation.setValue(new ExactFallback(operation.getValue(), operation.getKey(), opening, comm));
            }
        }
        return wrapped;
    }

    @Override
    public Operation describe() {
        return lossy.describe();
    }

    @Override
    public boolean isLossy() {
        return true;
    }

    @Override
    public Hdf5Filter asHdf5Filter(DataType<?, ?> type) {
        return lossy.asHdf5Filter(type);
    }

    @Override
    public boolean encode(BlockSource plain, BlockDescription block, Workers workers, Consumer<ByteBuffer> out) {
        try (Staged input = new Staged(newStaging(), plain);
                Staged output = new Staged(newStaging(), plain)) {
            BlockSource source = plain;
            if (!plain.concurrent()) {
                NullCodec.copy(plain, block.elementSize(), input);
                source = input;
            }
            if (lossy.encode(source, block, workers, output)) {
                NullCodec.copy(output, 1, out);
            } else {
                NullCodec.encode(source, block.elementSize(), out);
                if (plain.size() > block.elementSize()) {
                    warnOnce();
                }
            }
        }
        return true;
    }

    private StagingBuffer newStaging() {
        long share = MemoryBudget.STAGING.bytes() / 2 / Math.min(comm.size(), MOST_RANKS_SHARING);
        StoragePath folder =
                DatasetPaths.of(opening.format(), opening.dataset()).folder();
        return new StagingBuffer(
                opening.settings().maxBufferSize().orElse(Math.min(share, DEFAULT_BUFFER)),
                opening.settings().spillDirectory().map(StoragePath::of).orElse(folder));
    }

    private synchronized void warnOnce() {
        if (!warned) {
            warned = true;
            Failures.warn(("%s: a block of '%s'%s is stored exactly, because %s cannot keep its error bound there."
                            + " It takes only finite floats and doubles, in a range that suits its setting")
                    .formatted(
                            opening.dataset(),
                            variable,
                            Failures.onRank(comm),
                            lossy.describe().codec()));
        }
    }

    /** Bytes of a block that are first appended, and then read in any order. */
    private record Staged(StagingBuffer staging, BlockSource original)
            implements Consumer<ByteBuffer>, BlockSource, AutoCloseable {
        @Override
        public void accept(ByteBuffer bytes) {
            staging.write(staging.reserve(bytes.remaining(), 1), bytes);
        }

        @Override
        public long size() {
            return staging.size();
        }

        @Override
        public boolean concurrent() {
            return true;
        }

        @Override
        public void read(long offset, ByteBuffer into) {
            staging.read(offset, into);
        }

        @Override
        public void readsBackBetween(double min, double max) {
            original.readsBackBetween(min, max);
        }

        @Override
        public void close() {
            staging.close();
        }
    }
}

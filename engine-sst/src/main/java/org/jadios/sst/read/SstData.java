package org.jadios.sst.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.record.Bp5ChunkLocations;
import org.jadios.bp.bp5.record.MetaArrayLayout;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.registry.Operators;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.sst.net.SstConnection;
import org.jadios.sst.net.SstNode;
import org.jadios.sst.wire.InlineData;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.sst.wire.ReadRequest;
import org.jadios.sst.wire.WriterResponse;
import org.jadios.storage.Storage;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Fetches array data from the memory of the writing ranks, for one reading rank. It connects to a writing rank when it first
 * needs that rank's bytes. Thread-safe.
 */
final class SstData implements DataSource {
    private static final Storage.Costs COSTS = new Storage.Costs(Duration.ofNanos(16_000), 2_048_000_000L, 8);
    private static final int LONGEST_REQUEST = 64 << 20;
    private static final int PLAUSIBLE_RATIO = 100;
    private static final int HARMLESS_BYTES = 16 << 20;

    private final SstNode node;
    private final Duration peerTimeout;
    private final long readerHandle;
    private final int readerRank;
    private final List<WritingRank> writers = new ArrayList<>();
    private volatile boolean lostWriter;

    /** On rank 0, the step that is held, whose records may carry its data. */
    private volatile StepInbox.@Nullable Announced announced;

    /** Prepares to read. On rank 0, the control link also serves for the data of the writer's rank 0. */
    SstData(
            SstNode node,
            Duration peerTimeout,
            long readerHandle,
            int readerRank,
            List<WriterResponse.Rank> ranks,
            @Nullable ControlLink control) {
        this.node = node;
        this.peerTimeout = peerTimeout;
        this.readerHandle = readerHandle;
        this.readerRank = readerRank;
        for (WriterResponse.Rank rank : ranks) {
            writers.add(new WritingRank(writers.size(), rank, writers.isEmpty() ? control : null));
        }
    }

    void enter(StepInbox.Announced step) {
        announced = step;
    }

    /** Returns this rank's connection to the writer's rank 0, or null if that cannot be reached. */
    @Nullable
    SstConnection connectToRoot() {
        return writers.get(0).tryConnect();
    }

    boolean hasLostWriter() {
        return lostWriter;
    }

    private static long[] count(StoredVariable variable, int block) {
        int ndim = variable.blocks().ndim();
        return Arrays.copyOfRange(variable.blocks().counts(), block * ndim, (block + 1) * ndim);
    }

    /** Returns the number of bytes that a block takes in its writer's memory. */
    static long storedSize(StoredVariable variable, Bp5ChunkLocations blocks, int block) {
        long compressed = blocks.compressedSizes()[block];
        return compressed == Bp5ChunkLocations.PLAIN ? plainSize(variable, block) : compressed;
    }

    private static long plainSize(StoredVariable variable, int block) {
        return BlockDescription.bytes(count(variable, block), variable.spec().elementSize());
    }

    @Override
    public Storage.Costs costs() {
        return COSTS;
    }

    @Override
    public ChunkLocations readLocations(RankMessage.In message) {
        return SstChunkLocations.readFrom(message);
    }

    @Override
    public boolean locate(StoredVariable variable, long chunk, long size, StoredRange into) {
        SstChunkLocations locations = SstChunkLocations.of(variable);
        long offset = locations.blocks().positions()[(int) chunk];
        if (locations.blocks().compressedSizes()[(int) chunk] != Bp5ChunkLocations.PLAIN
                || offset == MetaArrayLayout.NO_DATA) {
            return false;
        }
        into.set(writers.get(variable.blocks().writers()[(int) chunk]).dataOf(locations.step()), offset);
        return true;
    }

    private StoredBytes stored(StoredVariable variable, int block) {
        SstChunkLocations locations = SstChunkLocations.of(variable);
        long start = locations.blocks().positions()[block];
        if (start == MetaArrayLayout.NO_DATA) {
            throw new UnsupportedException("only its statistics were sent, and no data");
        }
        StoredBytes data = writers.get(variable.blocks().writers()[block]).dataOf(locations.step());
        return (offset, into) -> data.read(start + offset, into);
    }

    @Override
    public StoredBytes open(StoredVariable variable, long chunk) {
        Bp5ChunkLocations blocks = SstChunkLocations.of(variable).blocks();
        long compressedSize = blocks.compressedSizes()[(int) chunk];
        if (compressedSize == Bp5ChunkLocations.PLAIN) {
            return stored(variable, (int) chunk);
        }
        long[] rowMajor = count(variable, (int) chunk);
        long[] count = rowMajor.clone();
        if (blocks.header().columnMajor()) {
            Arrays.setAll(count, d -> rowMajor[count.length - 1 - d]);
        }
        VariableSpec<?> spec = variable.spec();
        BlockDescription facts =
                new BlockDescription(spec.type(), spec.elementSize(), count, ByteOrder.LITTLE_ENDIAN, -1);
        return Operators.open(stored(variable, (int) chunk), compressedSize, facts);
    }

    /** Has the operator confirm counts that claim an implausible compression ratio, before the caller allocates an array. */
    @Override
    public void checkStored(StoredVariable variable, long chunk) {
        long compressedSize = SstChunkLocations.of(variable).blocks().compressedSizes()[(int) chunk];
        if (compressedSize != Bp5ChunkLocations.PLAIN
                && (plainSize(variable, (int) chunk) - HARMLESS_BYTES) / PLAUSIBLE_RATIO > compressedSize) {
            open(variable, chunk);
        }
    }

    @Override
    public Set<String> operators(StoredVariable variable) {
        long[] compressedSizes = SstChunkLocations.of(variable).blocks().compressedSizes();
        Set<String> names = new HashSet<>();
        for (int block = 0; block < compressedSizes.length; block++) {
            if (compressedSizes[block] > 0) {
                names.add(Operators.name(stored(variable, block), compressedSizes[block]));
            }
        }
        return names;
    }

    /** The subscription closes the connections. */
    @Override
    public void close() {}

    private final class WritingRank {
        private final int number;
        private final WriterResponse.Rank rank;
        private final WriterLink link;
        private @Nullable SstConnection connection;
        private @Nullable IOException unreachable;

        /** One object for the latest step, so that the planner merges its ranges. */
        private volatile StepData latest = new StepData(this, -1);

        WritingRank(int number, WriterResponse.Rank rank, @Nullable ControlLink control) {
            this.number = number;
            this.rank = rank;
            link = control != null ? control : new WriterLink();
            connection = control != null ? control.connection() : null;
        }

        StepData dataOf(long step) {
            StepData data = latest;
            if (data.step != step) {
                data = new StepData(this, step);
                latest = data;
            }
            return data;
        }

        synchronized @Nullable SstConnection tryConnect() {
            if (connection == null && unreachable == null) {
                try {
                    connection = node.connect(NodeAddress.parse(rank.contact()), toString(), peerTimeout, link);
                } catch (IOException e) {
                    if (Thread.currentThread().isInterrupted()) {
                        throw new AdiosException("the thread was interrupted", e);
                    }
                    unreachable = e;
                }
            }
            return connection;
        }

        private SstConnection connection() {
            SstConnection opened = tryConnect();
            if (opened == null) {
                lostWriter = true;
                throw new AdiosException(
                        "%s at %s was lost, or cannot be reached: %s"
                                .formatted(
                                        this,
                                        NodeAddress.parse(rank.contact()),
                                        Objects.requireNonNull(unreachable).getMessage()),
                        unreachable);
            }
            return opened;
        }

        void read(long step, long offset, ByteBuffer into) {
            int length = into.remaining();
            StepInbox.Announced current = announced;
            MetadataBytes inline = current != null && current.number() == step
                    ? InlineData.find(current.records().get(number))
                    : null;
            if (inline != null) {
                into.put(inline.slice(offset, length, ByteOrder.LITTLE_ENDIAN).buffer());
                return;
            }

            SstConnection opened = connection();
            try {
                link.read(
                        opened,
                        into,
                        condition -> new ReadRequest(
                                step, offset, length, rank.dataHandle(), readerHandle, readerRank, condition));
            } catch (AdiosException e) {
                lostWriter = true;
                throw e;
            }
        }

        @Override
        public String toString() {
            return "rank " + number + " of the writer";
        }
    }

    /** All the data that one writing rank has of one step. */
    private record StepData(WritingRank writer, long step) implements StoredBytes {
        @Override
        public void read(long offset, ByteBuffer into) {
            for (long at = offset; into.hasRemaining(); at += LONGEST_REQUEST) {
                int length = Math.min(into.remaining(), LONGEST_REQUEST);
                writer.read(step, at, into.slice(into.position(), length));
                into.position(into.position() + length);
            }
        }

        @Override
        public String toString() {
            return "the data of " + writer;
        }
    }
}

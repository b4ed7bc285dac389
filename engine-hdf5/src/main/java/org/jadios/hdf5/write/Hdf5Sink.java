package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.PutData;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.WriteRequest;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.lib.NativeLibrary;
import org.jadios.hdf5.lib.StepGroup;
import org.jadios.storage.BlockSource;
import org.jadios.storage.BufferPool;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * One rank's writer. A block's place in the file depends on all ranks' blocks, so nothing is written before the commit:
 *
 * <ol>
 *   <li>Rank 0 gathers the blocks, creates the datasets and tells everyone.
 *   <li>The ranks make whole pieces ({@link PieceAssembly}) and write them by position, or pass chunks to rank 0.
 *   <li>Rank 0 gathers the blocks again, now with min/max, writes the tables and publishes the step.
 * </ol>
 */
public final class Hdf5Sink implements StepSink {
    private final WriteRequest request;
    private final Communicator comm;
    private final Settings settings;
    private final @Nullable StructureWriter structure;
    private final long keptSteps;
    private final boolean mayChunk;
    private final int[] everyRank;

    /** For each rank, the one that writes its bytes. */
    private final int[] aggregators;

    private final StagingBuffer puts;
    private final StagingBuffer chunks;
    private final Map<String, Map<Integer, BlockSource>> sources = new HashMap<>();
    private final Map<Integer, Map<Integer, BlockScan>> scans = new HashMap<>();
    private StoragePath dataset;
    private @Nullable OutputFile file;

    /** Creates or continues the file. Collective. */
    @SuppressWarnings("try")
    public Hdf5Sink(WriteRequest request) {
        this.request = request;
        comm = request.comm();
        settings = request.settings();
        everyRank = IntStream.range(0, comm.size()).toArray();
        aggregators = settings.strategy() == Settings.Strategy.RELAYED ? findAggregators(request) : everyRank;
        dataset = request.dataset();
        puts = request.newStaging();
        chunks = request.newStaging();
        StructureWriter[] opened = new StructureWriter[1];
        try {
            RankMessage.In facts = new RankMessage.In(Failures.fromRoot(comm, () -> {
                opened[0] = new StructureWriter(request.dataset(), request.append(), settings);
                return new RankMessage.Out()
                        .putLong(opened[0].keptSteps())
                        .putBoolean(NativeLibrary.isBundled())
                        .toArray();
            }));
            keptSteps = facts.getLong();
            mayChunk = facts.getBoolean();
        } catch (RuntimeException e) {
            try (StructureWriter failed = opened[0]) {
                throw e;
            }
        }
        structure = opened[0];
    }

    private static int[] findAggregators(WriteRequest request) {
        int[] rank = {request.comm().rank()};
        int[] leader = request.groups().split(request.aggregators()).comm().broadcast(DataType.INT32, rank, 0);
        return request.comm().allGather(DataType.INT32, leader).stream()
                .mapToInt(one -> one[0])
                .toArray();
    }

    @Override
    public long keptSteps() {
        return keptSteps;
    }

    @Override
    public @Nullable Declaration keptDeclaration(String name) {
        return Objects.requireNonNull(structure).keptDeclarations.get(name);
    }

    @Override
    public Map<String, Attribute> keptAttributes() {
        return Map.copyOf(Objects.requireNonNull(structure).attributes);
    }

    @Override
    public void admit(List<Declaration> variables, List<Attribute> attributes) {
        Objects.requireNonNull(structure).namespace.check(variables);
        attributes.forEach(Namespace::checkAttribute);
        for (Declaration variable : variables) {
            if (variable.compressed() && !mayChunk) {
                throw new UnsupportedException("Cannot compress '" + variable.name()
                        + "': the system's HDF5 binding has no call that stores a finished chunk");
            }
        }
    }

    @Override
    public void beginStep() {
        sources.clear();
        scans.clear();
        puts.clear();
        chunks.clear();
    }

    @Override
    public void put(PutVariable variable, int block, PutData put) {
        BlockScan data = scan(variable, block, put);
        long size = data.size();
        long start = puts.reserve(size, 1);
        Workers workers = data.concurrent() ? request.workers() : Workers.NONE;
        workers.forEach(-Math.floorDiv(-size, BufferPool.PIECE), piece -> {
            long offset = piece * BufferPool.PIECE;
            try (ScratchBuffer scratch = ScratchBuffer.of((int) Math.min(BufferPool.PIECE, size - offset))) {
                data.read(offset, scratch.bytes());
                puts.write(start + offset, scratch.bytes().flip());
            }
        });
        keep(variable, block, new Staged(puts, start, size));
    }

    private BlockScan scan(PutVariable variable, int block, PutData data) {
        BlockScan scan = new BlockScan(data);
        scans.computeIfAbsent(variable.id(), id -> new HashMap<>()).put(block, scan);
        return scan;
    }

    private byte[] minMax(PutVariable variable) {
        DataType<?, ?> type = variable.declaration().type();
        byte[] pairs = new byte[2 * type.size() * variable.blockCount()];
        scans.getOrDefault(variable.id(), Map.of())
                .forEach((block, scan) ->
                        scan.storeMinMax(type, ElementArray.littleEndian(pairs), 2 * type.size() * block));
        return pairs;
    }

    private record Staged(StagingBuffer staging, long start, long length) implements BlockSource {
        @Override
        public long size() {
            return length;
        }

        @Override
        public boolean concurrent() {
            return true;
        }

        @Override
        public void read(long offset, ByteBuffer into) {
            staging.read(start + offset, into);
        }
    }

    private void keep(PutVariable variable, int block, BlockSource data) {
        sources.computeIfAbsent(variable.declaration().name(), name -> new TreeMap<>())
                .put(block, data);
    }

    @Override
    public void commit(Step step) {
        for (Deferred block : step.deferred()) {
            keep(block.variable(), block.block(), scan(block.variable(), block.block(), block.data()));
        }
        List<GatheredVariable> variables = BlockGather.onRoot(comm, step.variables(), this::minMax);
        StepGroup group = structure == null ? null : structure.beginStep(step.number(), step.attributes());
        List<ArrayPlan> plans = new ArrayList<>();
        List<long[]> offsets = new ArrayList<>();
        if (structure != null && group != null) {
            RankMessage.Out out = new RankMessage.Out();
            out.putList(
                    variables.stream()
                            .filter(gathered ->
                                    !gathered.variable().spec().kind().isValue())
                            .toList(),
                    array -> {
                        ArrayPlan plan = new ArrayPlan(array, mayChunk);
                        plans.add(plan);
                        offsets.add(structure.create(group, plan));
                        array.writeTo(out).putLongs(offsets.get(offsets.size() - 1));
                    });
            comm.broadcast(DataType.INT8, out.toArray(), 0);
        } else {
            RankMessage.In in = new RankMessage.In(comm.broadcast(DataType.INT8, null, 0));
            for (int left = in.getInt(); left > 0; left--) {
                plans.add(new ArrayPlan(GatheredVariable.readFrom(in), mayChunk));
                offsets.add(in.getLongs());
            }
        }
        ChunkStore chunkStore = new ChunkStore(comm, plans, chunks, group);
        writeArrays(plans, offsets, chunkStore);
        variables = BlockGather.onRoot(comm, step.variables(), this::minMax);
        if (structure != null && group != null) {
            for (ArrayPlan plan : plans) {
                if (plan.chunks != null) {
                    structure.writeChunkSums(group, plan.name(), chunkStore.sumsOf(plan.name()));
                }
            }
            structure.commit(
                    group,
                    step.number(),
                    variables.stream().map(GatheredVariable::variable).toList());
        }
        comm.barrier();
        beginStep();
    }

    /** All exchanges come first, so that no rank waits for another's own writing. */
    private void writeArrays(List<ArrayPlan> plans, List<long[]> offsets, ChunkStore chunkStore) {
        List<Runnable> rest = new ArrayList<>();
        for (int i = 0; i < plans.size(); i++) {
            int array = i;
            ArrayPlan plan = plans.get(array);
            List<BlockSource> mine =
                    List.copyOf(sources.getOrDefault(plan.name(), Map.of()).values());
            PieceAssembly assembly =
                    new PieceAssembly(plan, comm, mine, plan.chunks == null ? aggregators : everyRank, array);
            PieceAssembly.Store store = plan.chunks != null
                    ? (chunk, bytes) -> chunkStore.accept(array, chunk, bytes)
                    : new PageStore(
                            plan,
                            (at, bytes) -> file().write(at, bytes),
                            offsets.get(array)[0],
                            offsets.get(array)[1],
                            assembly.owned());
            assembly.exchange(request.workers(), store);
            rest.add(() -> {
                assembly.finish(request.workers(), store);
                if (store instanceof PageStore pages) {
                    pages.writeSums();
                }
            });
        }
        rest.forEach(Runnable::run);
        chunkStore.deliver();
        if (file != null && settings.durability() == Settings.Durability.STEP) {
            file.sync();
        }
    }

    /** Opened at the first write, because rank 0 may replace the file until then. */
    private synchronized OutputFile file() {
        if (structure != null) {
            return structure.bytes();
        }
        if (file == null) {
            file = dataset.openOutput();
        }
        return file;
    }

    @Override
    public void sync() {
        OutputFile own;
        synchronized (this) {
            own = structure != null ? structure.bytes() : file;
        }
        if (own != null) {
            own.sync();
        }
    }

    @Override
    public synchronized void moved(StoragePath path) {
        dataset = path;
        if (structure != null) {
            structure.moved(path.realPath());
        }
    }

    @Override
    public void close() {
        try (structure;
                puts;
                chunks;
                OutputFile own = file) {
            if (own != null && settings.durability() == Settings.Durability.CLOSE) {
                own.sync();
            }
        }
    }
}

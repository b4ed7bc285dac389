package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.PutData;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.engine.WriteRequest;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.encode.AttributeMessages;
import org.jadios.hdf5.encode.DatasetMessages;
import org.jadios.hdf5.encode.Datatypes;
import org.jadios.hdf5.encode.ElementBytes;
import org.jadios.hdf5.encode.GroupEncoder;
import org.jadios.hdf5.encode.HeaderEncoder;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.BlockInfo;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.storage.BlockSource;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteTarget;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Writes one rank's part of each step to an HDF5 file. A block's place in the file depends on all ranks' blocks, so nothing
 * is written before the commit:
 *
 * <ol>
 *   <li>Rank 0 gathers the blocks' boxes and the values, and sends all ranks the {@link StepPlan}.
 *   <li>The ranks assemble whole pieces ({@link PieceAssembly}), and each writes those that it owns.
 *   <li>Rank 0 gathers min/max and checksums, encodes the metadata and commits ({@link CommitWriter}).
 * </ol>
 */
public final class Hdf5Sink implements StepSink {
    private final WriteRequest request;
    private final Communicator comm;
    private final Settings settings;
    private final long keptSteps;
    private final int[] everyRank;
    private final int[] onlyRoot;

    /** For each rank, the one that writes its bytes. */
    private final int[] aggregators;

    private final StagingBuffer puts;
    private final StagingBuffer chunks;
    private final CompressionWarnings warnings;

    /** This rank's blocks of the current step, by variable and number. */
    private final Map<String, SortedMap<Integer, PutBlock>> blocks = new HashMap<>();

    private final ByteTarget target = new ByteTarget() {
        @Override
        public void write(long position, ByteBuffer bytes) {
            openFile().write(position, bytes);
        }
    };

    /** On rank 0 alone. */
    private @Nullable StructureWriter structure;

    private StoragePath dataset;
    private @Nullable OutputFile file;
    private long dataEnd;
    private boolean folderSynced;

    private boolean closed;

    /** Where a block's elements are read from, and the pass over them that finds their min/max. */
    private record PutBlock(BlockSource source, BlockScan scan) {}

    private record StagedBlock(StagingBuffer staging, long start, long length) implements BlockSource {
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

    /** Creates or continues the file. Collective. */
    public Hdf5Sink(WriteRequest request) {
        this.request = request;
        comm = request.comm();
        settings = request.settings();
        dataset = request.dataset();
        onlyRoot = new int[comm.size()];
        everyRank = new int[comm.size()];
        for (int rank = 0; rank < everyRank.length; rank++) {
            everyRank[rank] = rank;
        }
        aggregators = settings.strategy() == Settings.Strategy.RELAYED ? findAggregators(request) : everyRank;
        puts = request.newStaging();
        chunks = request.newStaging();
        warnings = new CompressionWarnings(request.name(), request.advice());
        try {
            keptSteps = comm.size() == 1
                    ? openOnRoot()
                    : new RankMessage.In(Failures.fromRoot(
                                    comm,
                                    () -> new RankMessage.Out()
                                            .putLong(openOnRoot())
                                            .toArray()))
                            .getLong();
            if (request.groups().nodeCount() > 1 && aggregators[comm.rank()] == comm.rank()) {
                // Once a draft has replaced an old file, this host's cache can still lead from the name to the old one.
                OutputFile unused = openFile();
            }
        } catch (RuntimeException e) {
            try {
                close();
            } catch (RuntimeException second) {
                e.addSuppressed(second);
            }
            throw e;
        }
    }

    private long openOnRoot() {
        StructureWriter opened = StructureWriter.open(request);
        structure = opened;
        file = opened.file();
        if (settings.durability() == Settings.Durability.STEP) {
            syncFolder();
        }
        return opened.keptSteps();
    }

    private static int[] findAggregators(WriteRequest request) {
        int[] rank = {request.comm().rank()};
        int[] leader = request.groups().split(request.aggregators()).comm().broadcast(DataType.INT32, rank, 0);
        return request.comm().allGather(DataType.INT32, leader).stream()
                .mapToInt(one -> one[0])
                .toArray();
    }

    private StructureWriter structure() {
        return Objects.requireNonNull(structure);
    }

    /** Returns the classes that a new dataset and its first step need, in about that order. */
    public static List<Class<?>> classesOfFirstStep() {
        return List.of(
                StructureWriter.class,
                StepsLayoutWriter.class,
                Namespace.class,
                SteppedRoot.class,
                GroupEncoder.class,
                CommitWriter.class,
                MetadataBuffer.class,
                AttributeMessages.class,
                Attribute.class,
                ElementBytes.class,
                Datatypes.class,
                DatasetMessages.class,
                HeaderEncoder.class,
                Hdf5Checksums.class,
                CommitRecord.class,
                StampedSuperblock.class,
                Hdf5Names.class,
                GatheredVariable.class,
                VariableSpec.class,
                StoredVariable.class,
                BlockTable.class,
                StepPlan.class,
                ArrayStorage.class,
                ArrayPlan.class,
                BlockLayout.class,
                BlockInfo.class,
                BoxWalk.class,
                PackedChunks.class,
                PieceAssembly.class,
                PieceWriter.class,
                PieceReport.class,
                WrittenArray.class,
                ObjectNode.class,
                StepMark.class);
    }

    @Override
    public long keptSteps() {
        return keptSteps;
    }

    @Override
    public @Nullable Declaration keptDeclaration(String name) {
        return structure().layout().keptDeclarations().get(name);
    }

    @Override
    public Map<String, Attribute> keptAttributes() {
        return structure().layout().keptAttributes();
    }

    @Override
    public void admit(List<Declaration> variables, List<Attribute> attributes) {
        structure().layout().admit(variables, attributes);
    }

    @Override
    public boolean hasStringArrays() {
        return true;
    }

    @Override
    public int stringWidth(String name, int longest) {
        return structure().layout().stringWidth(name, longest);
    }

    @Override
    public void beginStep() {
        blocks.clear();
        puts.clear();
        chunks.clear();
    }

    @Override
    public void put(PutVariable variable, int block, PutData data) {
        BlockScan scan = new BlockScan(data);
        long size = data.size();
        long start = puts.reserve(size, 1);
        Workers workers = data.concurrent() ? request.workers() : Workers.NONE;
        workers.forEach(-Math.floorDiv(-size, BufferPool.PIECE), new LongConsumer() {
            @Override
            public void accept(long piece) {
                long offset = piece * BufferPool.PIECE;
                try (ScratchBuffer scratch = ScratchBuffer.of((int) Math.min(BufferPool.PIECE, size - offset))) {
                    scan.read(offset, scratch.bytes());
                    puts.write(start + offset, scratch.bytes().flip());
                }
            }
        });
        keep(variable, block, new PutBlock(new StagedBlock(puts, start, size), scan));
    }

    private void keep(PutVariable variable, int number, PutBlock block) {
        SortedMap<Integer, PutBlock> numbered =
                blocks.get(variable.declaration().name());
        if (numbered == null) {
            numbered = new TreeMap<>();
            blocks.put(variable.declaration().name(), numbered);
        }
        numbered.put(number, block);
    }

    private Collection<PutBlock> blocksOf(ArrayPlan array) {
        SortedMap<Integer, PutBlock> numbered = blocks.get(array.name());
        return numbered == null ? List.of() : numbered.values();
    }

    @Override
    public void commit(Step step) {
        for (Deferred block : step.deferred()) {
            BlockScan scan = new BlockScan(block.data());
            keep(block.variable(), block.block(), new PutBlock(scan, scan));
        }
        List<GatheredVariable> variables = GatheredVariable.gather(comm, step.variables());
        StepPlan plan = sharePlan(step, variables);

        PackedChunks packed = new PackedChunks(comm, target, chunks, plan.end());
        List<PieceWriter> writers = writeArrays(plan, packed);
        long[] packedStarts = plan.hasPacked() ? packed.place(aggregators) : new long[] {plan.end()};
        if (structure == null && settings.durability() == Settings.Durability.STEP) {
            sync();
        }

        List<List<PieceReport>> reports = gatherReports(plan, writers);
        if (comm.size() == 1) {
            commitOnRoot(step.number(), variables, plan, writers, reports, packedStarts);
        } else {
            byte[] unused = Failures.fromRoot(comm, () -> {
                commitOnRoot(step.number(), variables, plan, writers, reports, packedStarts);
                return new byte[0];
            });
        }
        dataEnd = packedStarts[packedStarts.length - 1];
        beginStep();
    }

    private StepPlan sharePlan(Step step, List<GatheredVariable> variables) {
        if (comm.size() == 1) {
            return plan(step, variables);
        }
        return StepPlan.fromMessage(
                Failures.fromRoot(comm, () -> plan(step, variables).toMessage()));
    }

    private StepPlan plan(Step step, List<GatheredVariable> variables) {
        LayoutWriter layout = structure().layout();
        layout.beginStep(step.number(), variables, step.attributes());
        StepPlan plan = new StepPlan(structure().commits().dataStart());
        for (GatheredVariable variable : variables) {
            if (variable.isArray()) {
                ArrayStorage storage = layout.storageOf(variable, settings.checksums());
                warnings.planned(variable, storage);
                plan.add(new ArrayPlan(variable.variable(), storage));
            }
        }
        structure().commits().beginData();
        return plan;
    }

    /** All exchanges between ranks come first, so that no rank waits for another's own writing. */
    private List<PieceWriter> writeArrays(StepPlan plan, PackedChunks packed) {
        List<PieceAssembly> assemblies = new ArrayList<>();
        List<PieceWriter> writers = new ArrayList<>();
        for (StepPlan.Placed array : plan.arrays()) {
            List<BlockSource> sources = new ArrayList<>();
            for (PutBlock block : blocksOf(array.plan())) {
                sources.add(block.source);
            }
            int[] owners =
                    array.ownedByRoot() ? onlyRoot : array.address() == StepPlan.PACKED ? everyRank : aggregators;
            PieceAssembly assembly = new PieceAssembly(array.plan(), comm, sources, owners, assemblies.size());
            PieceWriter writer = new PieceWriter(array, assembly.owned(), target, packed);
            assembly.exchange(request.workers(), writer);
            assemblies.add(assembly);
            writers.add(writer);
        }
        for (int i = 0; i < assemblies.size(); i++) {
            assemblies.get(i).finish(request.workers(), writers.get(i));
        }
        return writers;
    }

    /** Returns on rank 0, for each array, every rank's report. */
    private List<List<PieceReport>> gatherReports(StepPlan plan, List<PieceWriter> writers) {
        List<List<PieceReport>> reports = new ArrayList<>();
        RankMessage.Out out = new RankMessage.Out();
        for (int i = 0; i < writers.size(); i++) {
            PieceReport mine = report(writers.get(i), plan.arrays().get(i).plan());
            if (comm.rank() == 0) {
                reports.add(new ArrayList<>(List.of(mine)));
            } else {
                mine.writeTo(out);
            }
        }
        if (comm.size() > 1) {
            List<byte[]> messages = comm.gather(DataType.INT8, out.toArray(), 0);
            for (int rank = 1; rank < messages.size(); rank++) {
                RankMessage.In in = new RankMessage.In(messages.get(rank));
                reports.forEach(ofArray -> ofArray.add(PieceReport.readFrom(in)));
            }
        }
        return reports;
    }

    private PieceReport report(PieceWriter writer, ArrayPlan array) {
        Collection<PutBlock> mine = blocksOf(array);
        if (array.variable.spec().declaredType() == DataType.STRING) {
            return writer.report(new byte[0], new byte[0]);
        }
        byte[] pairs = new byte[2 * array.size * mine.size()];
        ByteBuffer view = ElementArray.littleEndian(pairs);
        byte[] flags = new byte[mine.size()];
        int next = 0;
        for (PutBlock block : mine) {
            flags[next] = block.scan.storeMinMax(array.variable.spec().type(), view, 2 * array.size * next);
            next++;
        }
        return writer.report(pairs, flags);
    }

    private void commitOnRoot(
            long step,
            List<GatheredVariable> variables,
            StepPlan plan,
            List<PieceWriter> writers,
            List<List<PieceReport>> reports,
            long[] packedStarts) {
        CommitWriter commits = structure().commits();
        MetadataBuffer out = commits.beginMetadata(packedStarts[packedStarts.length - 1]);
        List<WrittenArray> arrays = new ArrayList<>();
        for (int i = 0; i < writers.size(); i++) {
            arrays.add(WrittenArray.of(
                    plan.arrays().get(i),
                    reports.get(i),
                    packedStarts,
                    writers.get(i).smallArray(),
                    out));
            warnings.written(arrays.get(i));
        }
        List<StoredVariable> values = new ArrayList<>();
        for (GatheredVariable variable : variables) {
            if (!variable.isArray()) {
                values.add(variable.variable());
            }
        }
        long addedGroup = structure().layout().writeStep(out, step, arrays, values);
        commits.commit(structure().layout().writeRoot(out, step + 1), addedGroup, step + 1);
    }

    /** On one node, a rank that has nothing to write never opens the file. */
    private synchronized OutputFile openFile() {
        if (file == null) {
            file = dataset.openOutput();
        }
        return file;
    }

    @Override
    public void sync() {
        OutputFile open;
        synchronized (this) {
            open = file;
        }
        if (open != null) {
            open.sync();
        }
        syncFolder();
    }

    /** Makes the name of a new file last, once. */
    private void syncFolder() {
        if (structure != null && !folderSynced) {
            request.folder().syncFolder();
            folderSynced = true;
        }
    }

    @Override
    public long storedBytes() {
        return dataEnd;
    }

    @Override
    public void markSynced(long steps) {
        structure().commits().markSynced(steps);
    }

    @Override
    public void syncFailed() {
        if (structure != null) {
            structure.commits().syncFailed();
        }
    }

    @Override
    public synchronized void moved(StoragePath path) {
        dataset = path;
    }

    @Override
    @SuppressWarnings("try")
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (puts;
                chunks;
                OutputFile open = file;
                StructureWriter closing = structure) {
            if (structure != null) {
                if (comm.size() == 1) {
                    structure.commits().syncAlone();
                }
                structure.commits().close();
                if (settings.durability() != Settings.Durability.NONE) {
                    syncFolder();
                }
            }
        }
    }
}

package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.aggregation.RankGroups;
import org.jadios.aggregation.Subfile;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.BlockLocations;
import org.jadios.bp.bp5.record.Bp5Types;
import org.jadios.bp.bp5.record.ChecksumTrailer;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FfsStruct;
import org.jadios.bp.bp5.record.FieldList;
import org.jadios.bp.bp5.record.FieldNames;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.bp.bp5.record.MetaArrayLayout;
import org.jadios.bp.bp5.record.PageChecksums;
import org.jadios.bp.bp5.record.RecordWriter;
import org.jadios.bp.bp5.record.StepMetadata;
import org.jadios.bp.bp5.record.StepRecord;
import org.jadios.bp.bp5.record.WriterMap;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.PutData;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * One rank's BP5 writer.
 *
 * <p>A step is stored in this order: every rank's data, new formats, the block of metadata, and last the index record
 * that commits it. The records travel in two levels, to each group's leader and from the leaders to rank 0. Since a rank
 * sends its record only when its data is written, their arrival is also the sign that all data is there.
 *
 * <p>In an object store nothing can be added to a subfile, so each group's leader uploads a new one in every step.
 */
public final class Bp5Sink implements StepSink {
    private final Communicator comm;
    private final Settings settings;
    private final @Nullable CommitLog log;
    private final RankGroups.Group group;
    private final RankGroups.Group sharing;
    private final Communicator leaders;
    private final Subfile subfile;
    private final StepDataWriter data;
    private final RecordWriter records;
    private final long salt;
    private final int firstSubfile;

    /** The dataset, if it is in an object store. */
    private final @Nullable Bp5Folder objects;

    private final long keptSteps;
    private @Nullable FormatId sentFormat;
    private long nextStep;
    private long base;
    private boolean closed;

    /** What rank 0 tells the others once it has created or examined the dataset. */
    private record Start(long salt, long keptSteps, int firstSubfile, InheritedFields fields) {
        byte[] encode() {
            return fields.write(new RankMessage.Out()
                            .putLong(salt)
                            .putLong(keptSteps)
                            .putInt(firstSubfile))
                    .toArray();
        }

        static Start decode(byte[] message) {
            RankMessage.In in = new RankMessage.In(message);
            return new Start(in.getLong(), in.getLong(), in.getInt(), InheritedFields.read(in));
        }
    }

    private Bp5Sink(WriteRequest request, @Nullable CommitLog log, Start start, Deque<AutoCloseable> opened) {
        Bp5Folder folder = new Bp5Folder(request.dataset());
        this.log = log;
        comm = request.comm();
        settings = request.settings();
        salt = start.salt;
        keptSteps = start.keptSteps;
        nextStep = keptSteps;
        firstSubfile = start.firstSubfile;
        objects = folder.path().storage().isObjectStore() ? folder : null;
        records = new RecordWriter(start.fields.fieldsOf(comm.rank(), folder));

        group = request.groups().split(request.aggregators());
        sharing =
                settings.subfiles() > 0 && objects == null ? request.groups().merge(group, settings.subfiles()) : group;
        leaders = comm.split(group.comm().rank() == 0 ? 0 : 1, 0);
        subfile = objects != null ? new Subfile(folder.path(), group) : openSubfile(request, folder, opened);
        base = subfile.end();
        data = new StepDataWriter(subfile, request.newStaging(), request.workers(), settings.asyncWrite());
    }

    private Subfile openSubfile(WriteRequest request, Bp5Folder folder, Deque<AutoCloseable> opened) {
        boolean relayed = settings.strategy() == Settings.Strategy.RELAYED;
        int subfileNumber = firstSubfile + sharing.index();
        Subfile file;

        if (request.append() && request.groups().nodeCount() > 1) {
            showSubfilesToAllNodes(folder, firstSubfile, request.groups());
        }
        try {
            file = new Subfile(folder.subfile(subfileNumber), sharing, relayed ? group : null, settings.stripeSize());
            opened.push(file);
            if (sharing.comm().rank() == 0 && keptSteps > 0 && file.isEmpty()) {
                folder.subfile(subfileNumber).copyPermissionsFrom(folder.index());
            }
            if (sharing.comm().rank() == 0 && settings.durability() != Settings.Durability.NONE) {
                folder.path().syncFolder();
            }
        } finally {
            // After a failure rank 0 removes a draft, in which no rank may then still be creating its file.
            comm.barrier();
        }
        file.agreeOnEnd();
        return file;
    }

    /** Returns the number of the first subfile of the step that is being written. */
    private int firstSubfileOfStep() {
        long first = firstSubfile + (objects == null ? 0 : (nextStep - keptSteps) * sharing.count());
        if (first + sharing.count() > Bp5Folder.MOST_SUBFILES) {
            throw new UnsupportedException("its data files have run out of numbers. Go on under another name");
        }
        return (int) first;
    }

    /**
     * Before an append, has rank 0 create the missing subfiles, and then each node list them. A node's cache could otherwise hold
     * the name of one that was just deleted, or a length from before another node's last writes.
     */
    private void showSubfilesToAllNodes(Bp5Folder folder, int first, RankGroups groups) {
        if (comm.rank() == 0) {
            new SubfileSet(folder).createMissing(first, sharing.count());
        }
        comm.barrier();
        if (groups.leadsNode()) {
            List<StoragePath> unused = folder.entries();
        }
        comm.barrier();
    }

    /** Creates or continues a dataset. Collective. */
    public static StepSink open(WriteRequest request) {
        Deque<AutoCloseable> opened = new ArrayDeque<>();
        try {
            Start start = request.comm().size() == 1
                    ? startLog(request, opened)
                    : Start.decode(Failures.fromRoot(
                            request.comm(), () -> startLog(request, opened).encode()));
            return new Bp5Sink(request, (CommitLog) opened.peek(), start, opened);
        } catch (RuntimeException | Error e) {
            for (AutoCloseable part : opened) {
                try {
                    part.close();
                } catch (Exception second) {
                    e.addSuppressed(second);
                }
            }
            throw e;
        }
    }

    private static Start startLog(WriteRequest request, Deque<AutoCloseable> opened) {
        CommitLog log = CommitLog.of(request);
        opened.push(log);
        log.start();
        KeptSteps kept = log.kept();
        InheritedFields fields = kept == null
                ? InheritedFields.NONE
                : kept.inheritance(request.comm().size());
        return new Start(log.salt(), log.steps(), log.firstSubfile(), fields);
    }

    private @Nullable KeptSteps kept() {
        return log == null ? null : log.kept();
    }

    /** Returns the classes that a new dataset and its first step need, in about that order. */
    public static List<Class<?>> classesOfFirstStep() {
        return List.of(
                FileCommitLog.class,
                IndexHeader.class,
                AttributeChain.class,
                SubfileSet.class,
                MetadataFiles.class,
                InheritedFields.class,
                RecordWriter.class,
                FieldList.class,
                Subfile.class,
                StepDataWriter.class,
                BlockLocations.class,
                BlockWriter.class,
                PageChecksums.class,
                DeferredBatch.class,
                MetaArrayLayout.class,
                FfsStruct.class,
                FieldNames.class,
                Bp5Types.class,
                FfsFormat.class,
                FormatId.class,
                GatheredRecords.class,
                StepMetadata.class,
                WriterMap.class,
                StepRecord.class,
                ChecksumTrailer.class);
    }

    @Override
    public long keptSteps() {
        return keptSteps;
    }

    @Override
    public @Nullable Declaration keptDeclaration(String name) {
        KeptSteps kept = kept();
        return kept == null ? null : kept.declaration(name);
    }

    @Override
    public Map<String, Attribute> keptAttributes() {
        KeptSteps kept = kept();
        return kept == null ? Map.of() : kept.attributes();
    }

    @Override
    public void admit(List<Declaration> variables, List<Attribute> attributes) {
        for (Declaration variable : variables) {
            if (variable.name().contains("(")) {
                Failures.warn("ADIOS2 2.9 and 2.10 cannot open a dataset with '(' in the name of a variable, as in '"
                        + variable.name() + "'");
            }
        }
    }

    @Override
    public void beginStep() {
        if (objects != null) {
            subfile.startObject(objects.subfile(firstSubfileOfStep() + sharing.index()));
            base = 0;
        }
        data.begin(base, settings.checksums() ? PageChecksums.of(salt, nextStep, comm.rank()) : null);
    }

    @Override
    public void put(PutVariable variable, int block, PutData source) {
        data.put(variable, block, source);
    }

    @Override
    public void flush(List<Deferred> deferred) {
        data.store(deferred);
    }

    @Override
    public void commit(Step step) {
        data.store(step.deferred());
        subfile.commitObject();
        if (settings.durability() == Settings.Durability.STEP) {
            subfile.sync();
        }
        ByteBuffer record = records.encode(step.variables(), data.places(), subfile.end() - base);
        FfsFormat.Entry format = records.format();
        GatheredRecords mine = new GatheredRecords(
                List.of(new GatheredRecords.Share(comm.rank(), firstSubfileOfStep() + sharing.index(), base, record)),
                format.id().equals(sentFormat) ? Map.of() : Map.of(format.id(), format.bytes()));
        GatheredRecords ofGroup = mine.gather(group.comm());
        if (group.comm().rank() == 0) {
            GatheredRecords all = ofGroup.gather(leaders);
            if (log != null) {
                log.commit(all, firstSubfileOfStep() + sharing.count(), step.attributes());
            }
        }
        if (comm.size() > 1) {
            comm.broadcast(DataType.INT8, new byte[0], 0);
        }
        sentFormat = format.id();
        base = subfile.end();
        nextStep++;
    }

    @Override
    public void sync() {
        subfile.sync();
        if (log != null) {
            log.sync();
        }
    }

    @Override
    public long storedBytes() {
        return base;
    }

    @Override
    public void markSynced(long steps) {
        Objects.requireNonNull(log).markSynced(steps);
    }

    @Override
    public void syncFailed() {
        if (log != null) {
            log.syncFailed();
        }
    }

    @Override
    public void publish() {
        Objects.requireNonNull(log).publish();
    }

    @Override
    public void moved(StoragePath dataset) {
        if (log != null) {
            log.moved(dataset);
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (log;
                subfile;
                data) {
            if (settings.durability() == Settings.Durability.CLOSE) {
                try {
                    subfile.sync();
                } catch (RuntimeException e) {
                    syncFailed();
                    throw e;
                }
            }
        }
    }
}

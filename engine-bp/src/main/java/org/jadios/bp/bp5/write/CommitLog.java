package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jadios.Attribute;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.AttributeRecord;
import org.jadios.bp.bp5.record.ChecksumTrailer;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.bp.bp5.record.StepMetadata;
import org.jadios.bp.bp5.record.StepRecord;
import org.jadios.bp.bp5.record.WriterMap;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.Host;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Rank 0's part of a writer: it creates or continues the metadata files, and turns the ranks' records into committed steps. */
public final class CommitLog implements AutoCloseable {
    private final WriteRequest request;
    private final Settings settings;

    private final Set<FormatId> storedFormats = new HashSet<>();
    private final ByteBuilder formats = new ByteBuilder();
    private final ByteBuilder block = new ByteBuilder();
    private final ByteBuilder records = new ByteBuilder();

    /** Need not be secret, only different from run to run. */
    private final long salt = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();

    private Bp5Folder folder;
    private @Nullable SyncMarkWriter syncMark;
    private int firstSubfile;
    private boolean committed;
    private boolean syncFailed;
    private @Nullable KeptSteps kept;
    private @Nullable MetadataFiles files;
    private boolean started;

    private IndexHeader header = IndexHeader.create();
    private @Nullable WriterMap map;
    private AttributeChain chain = AttributeChain.EMPTY;

    public CommitLog(WriteRequest request) {
        this.request = request;
        folder = new Bp5Folder(request.dataset());
        settings = request.settings();
    }

    private boolean isDurable() {
        return settings.durability() != Settings.Durability.NONE;
    }

    /** Creates the dataset, or truncates it to the steps that stay. */
    public void start() {
        kept = request.append() ? KeptSteps.find(folder, settings) : null;
        if (kept == null) {
            create();
        } else {
            resume(kept);
        }
        started = true;
        if (isDurable()) {
            sync();
            folder.path().syncFolder();
        }
    }

    /** The folder holds no finished step, but it may hold what a dead writer left of its first. */
    private void create() {
        SubfileSet leftOver = new SubfileSet(folder);
        files = new MetadataFiles(folder, MetadataFileLengths.NOTHING);
        startSyncMark(0);
        files.writeHeader(header);
        files.truncate(false);
        leftOver.deleteAll();
    }

    private void resume(KeptSteps old) {
        header = old.header();
        map = old.lastMap();
        chain = old.attributeChain();
        SubfileSet subfiles = new SubfileSet(folder);
        firstSubfile = subfiles.firstForAppend(map, request.predecessorMayReturn());
        Map<Long, Long> lengths = old.subfileLengths();
        files = new MetadataFiles(folder, old.ends());
        if (header.active() && isDurable()) {
            subfiles.syncAll();
            files.sync();
        }
        startSyncMark(old.ends().steps());
        files.reopen(isDurable());
        subfiles.truncate(lengths);
    }

    /** With {@code Durability=Step} the index is never ahead of the disk, and with {@code None} nothing is known. */
    private void startSyncMark(long steps) {
        if (settings.durability() == Settings.Durability.CLOSE) {
            long bootId =
                    request.groups().nodeCount() == 1 ? Host.of(folder.path()).bootId() : 0;
            syncMark = new SyncMarkWriter(folder, request.token(), bootId, steps);
        } else {
            folder.syncMark().delete();
        }
    }

    /** Returns the number of the first data file that the ranks write to. */
    public int firstSubfile() {
        return firstSubfile;
    }

    public void sync() {
        Objects.requireNonNull(files).sync();
    }

    public void markSynced(long steps) {
        if (syncMark != null) {
            syncMark.advance(steps);
        }
    }

    void leaveUnclosed() {
        syncFailed = true;
    }

    public void moved(StoragePath dataset) {
        folder = new Bp5Folder(dataset);
    }

    public long salt() {
        return salt;
    }

    public long steps() {
        return Objects.requireNonNull(files).ends().steps();
    }

    public @Nullable KeptSteps kept() {
        return kept;
    }

    /** Commits a step whose data is stored. */
    public void commit(GatheredRecords all, int subfiles, List<Attribute> attributes) {
        MetadataFiles out = Objects.requireNonNull(files);
        int ranks = all.shares().size();
        ByteBuffer[] variables = new ByteBuffer[ranks];
        int[] subfileOfRank = new int[ranks];
        long[] bases = new long[ranks];
        for (GatheredRecords.Share share : all.shares()) {
            variables[share.rank()] = share.record();
            subfileOfRank[share.rank()] = share.subfile();
            bases[share.rank()] = share.base();
        }
        formats.clear();
        for (Map.Entry<FormatId, byte[]> format : all.formats().entrySet()) {
            addFormat(format.getKey(), format.getValue());
        }
        ByteBuffer attributeRecord = ByteBuffer.allocate(0);
        if (!attributes.isEmpty()) {
            addFormat(AttributeRecord.format().id(), AttributeRecord.format().bytes());
            attributeRecord = AttributeRecord.encode(attributes);
        }
        StepMetadata.append(block.clear(), Arrays.asList(variables), attributeRecord);

        records.clear();
        WriterMap current = WriterMap.of(subfileOfRank, firstSubfile + subfiles);
        if (map == null || !map.bytes().equals(current.bytes())) {
            records.put(current.bytes());
        }
        long step = out.ends().steps();
        StepRecord record =
                StepRecord.append(records, out.ends().metadata(), block.size() + (long) ChecksumTrailer.SIZE, bases);
        AttributeChain next = attributes.isEmpty() ? chain : chain.with(step, attributes);
        long earlierAttributes = attributes.isEmpty() ? chain.last() : next.earlier();
        new ChecksumTrailer(salt, step, earlierAttributes, settings.checksums(), settings.minMax(), true)
                .seal(block, header, current, record);
        out.append(formats.view(), block.view(), records.view(), settings.durability() == Settings.Durability.STEP);
        map = current;
        committed = true;
        chain = next;
    }

    private void addFormat(FormatId id, byte[] entry) {
        if (storedFormats.add(id) && (kept == null || !kept.hasFormat(id))) {
            formats.put(entry);
        }
    }

    @Override
    public void close() {
        KeptSteps earlier = kept;
        try (earlier;
                MetadataFiles out = files;
                SyncMarkWriter mark = syncMark) {
            if (out == null || !started) {
                return;
            }
            if (syncFailed) {
                Objects.requireNonNull(mark).recordFailedSync();
                return;
            }
            out.finish(isDurable());
        }
        folder.syncMark().delete();
        if (committed) {
            new SubfileSet(folder).checkHas(Objects.requireNonNull(map));
        }
    }
}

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
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.OutputFile;
import org.jadios.storage.WriterLock;
import org.jspecify.annotations.Nullable;

/** Rank 0's part of a writer: it holds the dataset's lock, and turns the ranks' records into committed steps. */
final class CommitLog implements AutoCloseable {
    private final Bp5Folder folder;
    private final Settings settings;
    private final WriterLock lock;
    private final Set<FormatId> storedFormats = new HashSet<>();
    private final ByteBuilder formats = new ByteBuilder();
    private final ByteBuilder block = new ByteBuilder();
    private final ByteBuilder records = new ByteBuilder();

    /** Need not be secret, only different from run to run. */
    private final long salt = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();

    private @Nullable KeptSteps kept;
    private @Nullable MetadataFiles files;
    private boolean started;
    /** Whether the index is marked as open, by this writer or by a dead one. */
    private boolean unclosed;

    private IndexHeader header = IndexHeader.create();
    private @Nullable WriterMap map;
    private long lastAttributes = -1;

    /** Takes the lock. */
    CommitLog(Bp5Folder folder, Settings settings) {
        this.folder = folder;
        this.settings = settings;
        DatasetReset.createFolder(folder, isDurable());
        unclosed = WriterLock.abandoned(folder.lock());
        lock = WriterLock.acquire(folder.lock(), folder.path());
    }

    private boolean isDurable() {
        return settings.durability() != Settings.Durability.NONE;
    }

    /** Creates the dataset, or cuts it back to the steps that stay. */
    void start(boolean append) {
        kept = append ? KeptSteps.find(folder, settings) : null;
        if (kept == null) {
            DatasetReset.removeOld(folder, isDurable());
            files = new MetadataFiles(folder, MetadataFileLengths.NOTHING);
            files.writeHeader(header);
        } else {
            header = kept.header();
            map = kept.lastMap();
            lastAttributes = kept.ends().steps() - 1;
            Map<Long, Long> cuts = kept.subfileCuts();
            files = new MetadataFiles(folder, kept.ends());
            files.mark(true);
            files.cut(isDurable());
            cuts.forEach(this::cutSubfile);
        }
        started = true;
        unclosed = true;
        if (isDurable()) {
            files.sync();
        }
        DatasetReset.syncIf(isDurable(), folder);
        folder.removalMark().delete();
    }

    private void cutSubfile(long number, long length) {
        if (length == 0) {
            folder.subfile(number).delete();
            return;
        }
        try (OutputFile subfile = folder.subfile(number).openOutput()) {
            subfile.truncate(length);
        }
    }

    long salt() {
        return salt;
    }

    long steps() {
        return Objects.requireNonNull(files).ends().steps();
    }

    @Nullable
    KeptSteps kept() {
        return kept;
    }

    /** Commits a step whose data is stored. */
    void commit(GatheredRecords all, int subfiles, List<Attribute> attributes) {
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
        all.formats().forEach(this::addFormat);
        ByteBuffer attributeRecord = ByteBuffer.allocate(0);
        if (!attributes.isEmpty()) {
            addFormat(AttributeRecord.format().id(), AttributeRecord.format().bytes());
            attributeRecord = AttributeRecord.encode(attributes);
        }
        StepMetadata.append(block.clear(), Arrays.asList(variables), attributeRecord);

        records.clear();
        WriterMap current = WriterMap.of(subfileOfRank, subfiles);
        if (map == null || !map.bytes().equals(current.bytes())) {
            records.put(current.bytes());
        }
        long step = out.ends().steps();
        StepRecord record =
                StepRecord.append(records, out.ends().metadata(), block.size() + (long) ChecksumTrailer.SIZE, bases);
        new ChecksumTrailer(salt, step, lastAttributes, settings.checksums(), settings.minMax())
                .seal(block, header, current, record);
        out.append(formats.view(), block.view(), records.view(), settings.durability() == Settings.Durability.STEP);
        map = current;
        lastAttributes = attributes.isEmpty() ? lastAttributes : step;
    }

    private void addFormat(FormatId id, byte[] entry) {
        if (storedFormats.add(id)) {
            formats.put(entry);
        }
    }

    @Override
    public void close() {
        KeptSteps earlier = kept;
        try (earlier;
                MetadataFiles out = files) {
            if (out != null && started) {
                out.finish(isDurable());
                unclosed = false;
            }
        } finally {
            if (unclosed) {
                lock.abandon();
            } else {
                lock.close();
            }
        }
    }
}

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
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Rank 0's part of a writer: it turns the ranks' records into committed steps. A subclass stores the three metadata files. */
public abstract class CommitLog implements AutoCloseable {
    final WriteRequest request;
    final Settings settings;

    private final Set<FormatId> storedFormats = new HashSet<>();
    private final ByteBuilder formats = new ByteBuilder();
    private final ByteBuilder block = new ByteBuilder();
    private final ByteBuilder records = new ByteBuilder();

    /** Need not be secret, only different from run to run. */
    private final long salt = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();

    private @Nullable KeptSteps kept;
    private IndexHeader header = IndexHeader.create();
    private @Nullable WriterMap map;

    /** What this run made the map of. */
    private int[] mappedRanks = {};

    private int mappedSubfiles;
    private AttributeChain chain = AttributeChain.EMPTY;

    CommitLog(WriteRequest request) {
        this.request = request;
        settings = request.settings();
    }

    /** Returns the log that suits the dataset's storage. */
    public static CommitLog of(WriteRequest request) {
        return request.dataset().storage().isObjectStore()
                ? ObjectCommitLog.create(request)
                : new FileCommitLog(request);
    }

    /** Returns the number of steps so far. */
    public final long steps() {
        return ends().steps();
    }

    /** Creates the dataset, or truncates it to the steps that stay. */
    public abstract void start();

    /** Returns the number of the first data file that the ranks write to. */
    public abstract int firstSubfile();

    abstract MetadataFileLengths ends();

    /** Stores what a step adds to the three files, the index last. */
    abstract void append(ByteBuffer newFormats, ByteBuffer newBlock, ByteBuffer newRecords);

    /** This and the next four carry out {@link StepSink}'s methods of the same names, where the storage needs them. */
    public void sync() {}

    public void markSynced(long steps) {}

    void syncFailed() {}

    public void moved(StoragePath dataset) {}

    public void publish() {}

    /** Closes the files, and the {@link #kept} steps. */
    @Override
    public abstract void close();

    /** For an append, finds the steps that the new ones follow. Returns null if there are none. */
    final @Nullable KeptSteps findKept(Bp5Folder folder, Settings asked) {
        KeptSteps old = request.append() ? KeptSteps.find(folder, asked) : null;
        kept = old;
        if (old != null) {
            header = old.header();
            map = old.lastMap();
            chain = old.attributeChain();
        }
        return old;
    }

    public final long salt() {
        return salt;
    }

    public final @Nullable KeptSteps kept() {
        return kept;
    }

    final IndexHeader header() {
        return header;
    }

    /** Returns the writer map of the last step, which must exist. */
    final WriterMap lastMap() {
        return Objects.requireNonNull(map);
    }

    /** Commits a step whose data is stored, in subfiles whose numbers are below the given count. */
    public final void commit(GatheredRecords all, int subfileCount, List<Attribute> attributes) {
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
        WriterMap current = map;
        if (current == null || subfileCount != mappedSubfiles || !Arrays.equals(subfileOfRank, mappedRanks)) {
            current = WriterMap.of(subfileOfRank, subfileCount);
            if (map == null || !map.bytes().equals(current.bytes())) {
                records.put(current.bytes());
            }
        }
        long step = ends().steps();
        StepRecord record =
                StepRecord.append(records, ends().metadata(), block.size() + (long) ChecksumTrailer.SIZE, bases);
        AttributeChain next = attributes.isEmpty() ? chain : chain.with(step, attributes);
        long earlierAttributes = attributes.isEmpty() ? chain.last() : next.earlier();
        new ChecksumTrailer(salt, step, earlierAttributes, settings.checksums(), settings.minMax(), true)
                .seal(block, header, current, record);
        append(formats.view(), block.view(), records.view());
        map = current;
        mappedRanks = subfileOfRank;
        mappedSubfiles = subfileCount;
        chain = next;
    }

    private void addFormat(FormatId id, byte[] entry) {
        if (storedFormats.add(id) && !wasKept(id)) {
            formats.put(entry);
        }
    }

    /** Returns whether a format need not be stored again. */
    boolean wasKept(FormatId id) {
        return kept != null && kept.hasFormat(id);
    }
}

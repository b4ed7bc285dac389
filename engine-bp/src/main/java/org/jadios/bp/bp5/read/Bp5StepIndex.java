package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.ChecksumTrailer;
import org.jadios.bp.bp5.record.FfsRecordFrame;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.bp.bp5.record.StepRecord;
import org.jadios.bp.bp5.record.WriterMap;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterWatch;
import org.jspecify.annotations.Nullable;

/**
 * Scans BP5's {@code md.idx} for the finished steps, and tells an unfinished last step from damage. It keeps only where
 * each record lies, for whole runs of like records, and reads a record when it is asked for.
 */
public final class Bp5StepIndex {
    private static final int MOST_STEPS = 1 << 30;

    private final StoragePath file;
    private final StoragePath metadata;
    private final StoragePath lock;
    private final FilePool files;
    private final ReadAheadBuffer records;
    private final @Nullable WriterWatch writer;
    private @Nullable IndexHeader header;

    /** The runs of steps whose records adjoin, and have one length and one writer map. */
    private final List<Run> runs = new ArrayList<>();

    private int count;
    private int lastWriters;
    private long nextMetadata;
    private long tail;
    private long hiddenSteps;
    private @Nullable String damage;
    private long cachedMapAt;
    private @Nullable WriterMap cachedMap;

    private record Run(int firstStep, long position, int length, long mapAt) {}

    /** Takes a watch on the dataset's writer, or null if the caller is the writer and so no other can be running. */
    Bp5StepIndex(Bp5Folder folder, FilePool files, @Nullable WriterWatch writer) {
        this.writer = writer;
        lock = folder.lock();
        file = folder.index();
        metadata = folder.metadata();
        this.files = files;
        records = new ReadAheadBuffer(files, file);
    }

    /** Returns the header as of the last scan, or null if the writer had not finished it. */
    public @Nullable IndexHeader header() {
        return header;
    }

    /** Returns the number of steps. */
    public int count() {
        return count;
    }

    /** Returns where the records of the given number of steps end. */
    public long endOf(long steps) {
        return steps == 0 ? IndexHeader.SIZE : positionOf(steps - 1) + runOf(steps - 1).length;
    }

    /** Returns the number of bytes after the last whole step. */
    public long tail() {
        return tail;
    }

    /** Returns what is wrong with the tail, unless it can be the start of a commit. */
    public @Nullable String damage() {
        return damage;
    }

    /** Returns about how many finished steps a damaged tail hides. */
    public long hiddenSteps() {
        return hiddenSteps;
    }

    /** Returns whether two steps are under the same writer map. */
    public boolean shareMap(long step, long other) {
        return runOf(step).mapAt == runOf(other).mapAt;
    }

    /** Takes all that follows the given steps for an unfinished tail, whatever is in it. The next scan looks at it again. */
    void endAfter(int steps) {
        if (steps < count) {
            tail += endOf(count) - endOf(steps);
            count = steps;
            while (!runs.isEmpty() && runs.get(runs.size() - 1).firstStep >= steps) {
                runs.remove(runs.size() - 1);
            }
            cachedMap = null;
            lastWriters = steps == 0 ? 0 : map(steps - 1).writers();
            nextMetadata = steps == 0
                    ? 0
                    : record(steps - 1).metadataPosition() + record(steps - 1).metadataSize();
        }
        damage = null;
        hiddenSteps = 0;
    }

    /** Records as damage that the index lacks some of the given number of steps, which are known to have been on disk. */
    void lacks(long steps) {
        hiddenSteps = Math.max(hiddenSteps, steps - count);
        if (damage == null) {
            damage = "%s ends too early: it lists %s step(s), and there were at least %s".formatted(file, count, steps);
        }
    }

    /** Finds the new steps, and whether the index has lost any that were finished. */
    void scan() {
        scanIndex();
        if (damage != null) {
            hiddenSteps = Math.max(1, tail / (StepRecord.FIXED + 8L * Math.max(1, lastWriters)));
        } else if (lostSteps() > 0) {
            // A writer may have committed steps, or opened the dataset, since the scan. So a second scan must agree.
            int known = count;
            file.expire();
            scanIndex();
            long lost = damage == null && count == known ? lostSteps() : 0;
            if (lost > 0) {
                lacks(count + lost);
            }
        }
    }

    /**
     * Returns how many steps the index must have lost. A writer stores a step's metadata and then its index record, and removes
     * an unfinished step before it closes. So {@code md.0} is never ahead of the index in a closed dataset, and at most one step
     * ahead in an open one.
     */
    private long lostSteps() {
        if (header != null && header.cuttingBack()) {
            return 0;
        }
        long extraBytes = nextMetadata >= 0 && metadata.exists() ? files.size(metadata) - nextMetadata : 0;
        long unindexed = extraBytes > 0 ? unindexedSteps() : 0;
        if (header == null) {
            // ADIOS2 writes the header together with the first step's record. jadios writes it before any step.
            return unindexed == 1 && files.size(file) == 0 && !endsWithTrailer() ? 0 : unindexed;
        }
        if (!header.active()) {
            return Math.max(
                    unindexed,
                    tail > 0 || (extraBytes >= 8 && isOurs() && statedLength(nextMetadata) >= FfsRecordFrame.BODY)
                            ? 1
                            : 0);
        }
        // A network file system can show a running writer's md.0 before its index, and ADIOS2 may always be running.
        return unindexed > 1 && isOurs() && !mayHaveLiveWriter() ? unindexed - 1 : 0;
    }

    /** Returns whether jadios wrote the last step, or created a dataset that has none. */
    boolean isOurs() {
        return count > 0 ? map(count - 1).isOurs() : header != null && header.isOurs();
    }

    private boolean mayHaveLiveWriter() {
        return writer != null && !writer.hasDied() && lock.exists();
    }

    /** Returns the length with which the metadata of a jadios step begins. */
    private long statedLength(long position) {
        return MetadataReads.read(files, metadata, position, 8, ByteOrder.LITTLE_ENDIAN)
                .unsigned(0, 8);
    }

    private boolean endsWithTrailer() {
        long size = statedLength(0) + 8;
        long start = Math.max(0, size - ChecksumTrailer.SIZE);
        return ChecksumTrailer.find(
                        MetadataReads.read(files, metadata, start, size - start, ByteOrder.LITTLE_ENDIAN)
                                .buffer(),
                        0)
                != null;
    }

    /** Counts the steps whose metadata is whole in {@code md.0}, after that of the last step in the index. */
    private long unindexedSteps() {

        RecordScanBuffer scan = new RecordScanBuffer(
                files, metadata, nextMetadata, header == null ? ByteOrder.LITTLE_ENDIAN : header.order());
        long steps = 0;
        long position = nextMetadata;
        for (int at = scan.load(position, 8); at >= 0; at = scan.load(position, 8)) {
            long rest = scan.bytes().getLong(at);
            if (rest < FfsRecordFrame.BODY || rest > scan.fileSize() - position - 8) {
                break;
            }
            position += 8 + rest;
            steps++;
        }
        return steps;
    }

    /** Reads the header and then the new records, so that a header that says "closed" is followed by all of them. */
    private void scanIndex() {
        records.forget();
        damage = null;
        hiddenSteps = 0;
        ByteBuffer start = ByteBuffer.allocate(IndexHeader.SIZE);
        if (files.readUpTo(file, 0, start) < IndexHeader.SIZE && header == null) {
            return;
        }
        IndexHeader found = new IndexHeader(start.array());
        RecordScanBuffer scan = new RecordScanBuffer(files, file, endOf(count), found.order());
        if (start.hasRemaining() || scan.fileSize() < endOf(count)) {
            throw new AdiosException(file + " was overwritten or cut back while it was being read");
        }
        header = found;
        scanRecords(scan);
        tail = scan.fileSize() - endOf(count);
    }

    private void scanRecords(RecordScanBuffer scan) {
        long map = count == 0 ? 0 : runOf(count - 1L).mapAt;
        int writers = lastWriters;
        long position = endOf(count);
        for (int at = scan.load(position, StepRecord.FIXED); at >= 0; at = scan.load(position, StepRecord.FIXED)) {
            byte kind = scan.get(at);
            long stated = scan.getLong(at + 1);
            long first = scan.getLong(at + StepRecord.PREFIX);
            boolean isMap = kind == WriterMap.KIND && stated == WriterMap.lengthFor(first);
            long length = isMap
                    ? stated
                    : stepLength(kind, stated, first, writers, scan.getLong(at + StepRecord.PREFIX + 16));
            if (length < 0 || count == MOST_STEPS) {
                damage = scan.isBlankFrom(position + StepRecord.PREFIX)
                        ? null
                        : "%s, offset %s: the record is damaged, and hides any step after the first %s"
                                .formatted(file, position, count);
                return;
            }
            if (length > scan.fileSize() - position - StepRecord.PREFIX) {
                return;
            }
            if (isMap) {
                map = position;
                writers = (int) first;
            } else {
                add(position, (int) length + StepRecord.PREFIX, map);
                lastWriters = writers;
                nextMetadata = first + scan.getLong(at + StepRecord.PREFIX + 8);
            }
            position += StepRecord.PREFIX + length;
        }
    }

    /**
     * Returns the length of a step's record, or -1 if this is not one. A record whose metadata position follows the
     * previous step's is accepted even if one of its kind, length and flush count is damaged. Then only that step
     * fails, and the later ones are still found.
     */
    private long stepLength(byte kind, long stated, long metadata, int writers, long flushes) {
        long implied = StepRecord.lengthFor(writers, flushes);
        if (stated == implied) {
            return kind == StepRecord.KIND || metadata == nextMetadata ? implied : -1;
        }
        if (kind != StepRecord.KIND || metadata != nextMetadata) {
            return -1;
        }
        return stated == StepRecord.lengthFor(writers, 0) ? stated : flushes == 0 ? implied : -1;
    }

    private void add(long position, int length, long map) {
        Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
        if (last == null || last.length != length || last.mapAt != map) {
            runs.add(new Run(count, position, length, map));
        }
        count++;
    }

    private Run runOf(long step) {
        int low = 0;
        for (int high = runs.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (runs.get(middle).firstStep <= step) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return runs.get(low);
    }

    /** Reads the writer map of a step. */
    public WriterMap map(long step) {
        long position = runOf(step).mapAt;
        if (cachedMap == null || cachedMapAt != position) {
            long length = WriterMap.lengthFor(read(position, StepRecord.FIXED).getLong(StepRecord.PREFIX));
            cachedMap = new WriterMap(read(position, length < 0 ? length : StepRecord.PREFIX + length));
            cachedMapAt = position;
        }
        return cachedMap;
    }

    /** Reads the record of a step. */
    public StepRecord record(long step) {
        int writers = map(step).writers();
        int length = runOf(step).length;
        if ((length - StepRecord.FIXED) % (16L * writers) != 8L * writers) {
            throw new AdiosException(file + " was overwritten while it was being read");
        }
        return new StepRecord(
                records.read(
                                positionOf(step),
                                length,
                                endOf(count),
                                Objects.requireNonNull(header).order())
                        .buffer(),
                writers);
    }

    /** Returns the buffer through which {@link #record} reads. */
    ReadAheadBuffer records() {
        return records;
    }

    /** Returns where the metadata of the last step ends in {@code md.0}. */
    long metadataEnd() {
        return nextMetadata;
    }

    /** Returns the offset of a step's record. */
    long positionOf(long step) {
        Run run = runOf(step);
        return run.position + (step - run.firstStep) * run.length;
    }

    private ByteBuffer read(long position, long length) {
        return MetadataReads.read(
                        files,
                        file,
                        position,
                        length,
                        Objects.requireNonNull(header).order())
                .buffer();
    }
}

package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.storage.FilePool;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Reads BP4's {@code md.idx}, the list of steps. It has a header, which {@code md.0} and the data files repeat, and
 * records that say where each step's metadata lies in {@code md.0}.
 *
 * <pre>
 * header  0  32  the producer, as text        record  0  8  step number, from 1
 *        32   3  its version                         16  8  position of the process-group index
 *        36   1  1 for a big-endian writer           24  8  position of the variable index
 *        37   1  4                                   32  8  position of the attribute index
 *        38   1  1 until the writer closes           40  8  end of the attribute index
 *                                                    48  8  time of writing
 * </pre>
 *
 * Both have 64 bytes. A step in which nothing was put has no record, and one with a flush inside has several. A record
 * is written after all that it refers to.
 */
final class Bp4StepIndex {
    static final int SIZE = 64;
    static final int FORMAT_AT = 37;
    static final int ACTIVE_AT = 38;

    /** Empty steps have no record, so without a limit one damaged step number could claim billions of steps. */
    private static final long MOST_EMPTY_STEPS = 1 << 20;

    private static final int READ_AT_ONCE = 1024;

    /** One record of the index, with its step counted from 0. */
    record StepPositions(long step, long groups, long variables, long attributes, long end, long time) {}

    private final FilePool files;
    private final StoragePath file;
    private final StoragePath metadata;
    private final ProducerInfo origin;
    private final List<StepPositions> records = new ArrayList<>();
    private @Nullable Bp4RunMark newest;
    private boolean active;
    private @Nullable String fault;
    private boolean mayArrive;

    Bp4StepIndex(FilePool files, StoragePath dataset) {
        this.files = files;
        this.file = dataset.resolve("md.idx");
        this.metadata = dataset.resolve("md.0");
        ByteBuffer header = ByteBuffer.allocate(SIZE);
        files.read(file, 0, header);
        if (header.get(FORMAT_AT) != 4 || (header.get(36) & ~1) != 0) {
            throw new DamagedException(file + " does not begin with a BP4 header");
        }
        origin = ProducerInfo.of(4, header.get(36), header.slice(0, 32), header.slice(32, 3));
    }

    /**
     * Reads the new records, as far as they are complete and in order, and {@code md.0} holds all of their steps'
     * metadata.
     */
    void update() {
        int known = records.size();
        if (files.replaced(file) || (known > 0 && !records.get(known - 1).equals(reread(files, known - 1)))) {
            throw new AdiosException(file.parent() + " was overwritten while it was being read");
        }
        // Read the writer's flag before the records: once it is clear, all records have been written.
        active = readActiveFlag();
        long size = files.size(file);
        fault = size % SIZE == 0 || active ? null : file + " ends within a record";
        mayArrive = false;
        readRecords(size / SIZE - 1);
        long stored = records.size() > known || !active ? files.size(metadata) : 0;
        long unfinished = Long.MAX_VALUE;
        for (int last = records.size() - 1; last >= known; last--) {
            StepPositions record = records.get(last);
            if (Long.compareUnsigned(record.end, stored) <= 0 && record.step < unfinished) {
                break;
            }
            unfinished = records.remove(last).step;
            mayArrive = active;
            fault = "%s has %s bytes and lacks the metadata of step %s and any later one"
                    .formatted(metadata, stored, unfinished);
        }
        if (records.size() > known) {
            Bp4RunMark next = markOf(records.size() - 1);
            checkUnchanged();
            newest = next;
        }
        long listed = records.isEmpty() ? SIZE : records.get(records.size() - 1).end;
        // Ask again whether it is closed: an append may have begun since.
        if (fault == null && !active && stored > listed && isStillClosedAt(size)) {
            fault = "%s ends too early: its steps end at offset %s of %s, which has %s bytes"
                    .formatted(file, listed, metadata.name(), stored);
        }
    }

    private boolean isStillClosedAt(long size) {
        file.expire();
        return !readActiveFlag() && files.size(file) == size;
    }

    private boolean readActiveFlag() {
        ByteBuffer flag = ByteBuffer.allocate(1);
        return files.readUpTo(file, ACTIVE_AT, flag) == 0 || flag.get(0) != 0;
    }

    private void readRecords(long count) {
        MemoryBudget.ONE_ALLOCATION.admit(count * SIZE, "The index " + file);
        while (records.size() < count) {
            long at = SIZE * (records.size() + 1L);
            MetadataCursor batch = MetadataCursor.read(
                    files, file, at, at + SIZE * Math.min(READ_AT_ONCE, count - records.size()), origin.order());
            for (; batch.remaining() > 0; at += SIZE) {
                StepPositions record = decode(batch.take(SIZE));
                long previous = records.isEmpty() ? 0 : records.get(records.size() - 1).step;
                if (record.step < previous
                        || record.step > records.size() + MOST_EMPTY_STEPS
                        || isMisnumbered(record)) {
                    // Zeros are a record that a running or dead writer has not finished.
                    mayArrive = active && record.step == -1 && record.end == 0;
                    fault = "%s has the impossible step number %s at offset %s, which hides the steps from there on"
                            .formatted(file, Long.toUnsignedString(record.step + 1), at);
                    return;
                }
                records.add(record);
            }
        }
    }

    /**
     * A damaged step number would merge a step into another, or leave a gap. So where a record does not have the next number,
     * the number is compared with the one in {@code md.0}.
     */
    private boolean isMisnumbered(StepPositions record) {
        if (record.step == (records.isEmpty() ? 0 : records.get(records.size() - 1).step + 1)) {
            return false;
        }
        try {
            ProcessGroup group = firstGroup(record);
            return group != null && group.stepNumber() != record.step + 1;
        } catch (DamagedException e) {
            // That step fails when it is read; the others must not.
            return false;
        }
    }

    /** Returns the first process group of a record, or null if it has none. */
    @Nullable
    ProcessGroup firstGroup(StepPositions record) {
        long enough = record.groups + ProcessGroup.INDEX_HEADER + 2 + 0xffff;
        MetadataCursor groups =
                MetadataCursor.read(files, metadata, record.groups, Math.min(record.variables, enough), origin.order());
        groups.skip(ProcessGroup.INDEX_HEADER);
        return groups.remaining() == 0 ? null : ProcessGroup.read(groups);
    }

    private static StepPositions decode(MetadataCursor bytes) {
        long step = bytes.u64() - 1;
        bytes.u64();
        return new StepPositions(step, bytes.u64(), bytes.u64(), bytes.u64(), bytes.u64(), bytes.u64());
    }

    /** Returns a record as it is stored now, or null if it is gone. */
    @Nullable
    StepPositions reread(FilePool from, int number) {
        long at = SIZE * (number + 1L);
        return from.size(file) < at + SIZE
                ? null
                : decode(MetadataCursor.read(from, file, at, at + SIZE, origin.order()));
    }

    /** Returns the mark of a record. */
    Bp4RunMark markOf(int number) {
        return Bp4RunMark.of(SIZE * (number + 1L), records.get(number), files, file);
    }

    /** Fails if what was just read of {@code md.0} may be another run's. Any cut-back drops the last record. */
    void checkUnchanged() {
        if (newest != null) {
            newest.check(files, file, origin.order());
        }
    }

    /** Returns the number of the first record of the given step or a later one. */
    int firstFrom(long step) {
        int low = 0;
        for (int high = records.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (records.get(middle).step < step) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    List<StepPositions> records() {
        return records;
    }

    ProducerInfo origin() {
        return origin;
    }

    StoragePath file() {
        return file;
    }

    StoragePath metadata() {
        return metadata;
    }

    boolean active() {
        return active;
    }

    /** Returns whether the {@link #fault} can be bytes that a running writer has written and that are not visible yet. */
    boolean mayArrive() {
        return mayArrive;
    }

    /** Returns why the last update left a part of the index out, if it did. */
    @Nullable
    String fault() {
        return fault;
    }
}

package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp4.Bp4StepIndex.StepPositions;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jadios.storage.FilePool;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Reads the metadata of a BP4 folder. Opening reads {@code md.idx}. A step's part of {@code md.0} is read when it is
 * asked for.
 */
public final class Bp4Metadata implements MetadataSource {
    private static final int EMPTY_INDEX = 12;

    private final FilePool files;
    private final Bp4StepIndex index;
    private final ProducerInfo origin;
    private final KindInference kinds;
    private final AttributeHistory attributes;
    private final Summary summary;
    private int recordsWithKnownAttributes;
    private long latestRead = -1;
    private boolean refreshed;

    private Bp4Metadata(FilePool files, StoragePath dataset) {
        this.files = files;
        index = new Bp4StepIndex(files, dataset);
        index.update();
        origin = index.origin();
        kinds = new KindInference(
                origin,
                () -> index.records().size(),
                i -> variables(index.records().get((int) i)));
        attributes = new AttributeHistory(origin, dataset);
        String fault = index.fault();
        List<String> faults = fault == null ? List.of() : List.of(fault);

        summary = new Summary("4", origin.producer(), firstSoundOrder(), false, index.active(), List.of(), faults);
    }

    /** Opens a dataset, whether or not its writer has closed it. */
    public static Bp4Metadata open(StoragePath dataset) {
        FilePool files = new FilePool(2);
        try {
            return new Bp4Metadata(files, dataset);
        } catch (RuntimeException e) {
            files.close();
            throw e;
        }
    }

    /**
     * Returns whether the folder is BP4. BP5 has the same file names and also {@code mmd.0}, which ADIOS2 may leave
     * behind when it writes BP4 over BP5. Where that file exists, the version byte of {@code md.idx} is not enough:
     * {@code md.0} must have a BP4 header too.
     */
    public static boolean recognizes(StoragePath dataset) {
        ByteBuffer header = header(dataset.resolve("md.idx"));
        if (header == null || header.get(Bp4StepIndex.FORMAT_AT) != 4) {
            return false;
        }
        if (!dataset.resolve("mmd.0").exists()) {
            return true;
        }
        ByteBuffer second = header(dataset.resolve("md.0"));
        return second != null
                && second.get(Bp4StepIndex.FORMAT_AT) == 4
                && second.slice(0, 8).equals(StandardCharsets.US_ASCII.encode("ADIOS-BP"));
    }

    private static @Nullable ByteBuffer header(StoragePath file) {
        if (!file.isFile()) {
            return null;
        }
        try (FilePool files = new FilePool(1)) {
            ByteBuffer header = ByteBuffer.allocate(Bp4StepIndex.SIZE);
            return files.readUpTo(file, 0, header) == Bp4StepIndex.SIZE ? header : null;
        }
    }

    Bp4StepIndex index() {
        return index;
    }

    @Override
    public Summary summary() {
        return summary;
    }

    @Override
    public long stepCount() {
        List<StepPositions> records = index.records();
        return records.isEmpty() ? 0 : records.get(records.size() - 1).step() + 1;
    }

    @Override
    public StoredStep step(long step) {
        try {
            return readStep(step);
        } finally {
            index.checkUnchanged();
        }
    }

    private StoredStep readStep(long step) {
        List<IndexEntry> entries = new ArrayList<>();
        boolean columnMajor = false;
        long size = 0;
        for (StepPositions record : index.records().subList(index.firstFrom(step), index.firstFrom(step + 1))) {
            ProcessGroup group = index.firstGroup(record);
            if (group != null && group.stepNumber() != step + 1) {
                throw new DamagedException("%s has step number %s at offset %s, but %s says %s"
                        .formatted(index.metadata(), group.stepNumber(), record.groups(), index.file(), step + 1));
            }
            columnMajor |= group != null && group.columnMajor();
            entries.addAll(variables(record));
            size += record.attributes() - record.variables();
            MemoryBudget.ONE_ALLOCATION.admit(size, "The metadata of the step");
        }
        latestRead = Math.max(latestRead, step);
        return new Bp4Step(entries, origin, columnMajor, kinds, index.markOf(index.firstFrom(step)));
    }

    private List<IndexEntry> variables(StepPositions record) {
        MetadataCursor bytes = read(files, record.variables(), record.attributes());
        List<IndexEntry> entries = IndexEntry.readIndex(bytes, origin);
        if (bytes.remaining() > 0) {
            // A damaged position in md.idx can lead to bytes that read as an empty index.
            throw bytes.damaged("the index of variables ends before the position that md.idx gives");
        }
        return entries;
    }

    private boolean firstSoundOrder() {
        for (StepPositions record : index.records()) {
            try {
                ProcessGroup group = index.firstGroup(record);
                if (group != null) {
                    return group.columnMajor();
                }
            } catch (DamagedException e) {
                // That step fails when it is read; the others must not.
            }
        }
        return false;
    }

    private MetadataCursor read(FilePool from, long start, long end) {
        return MetadataCursor.read(from, index.metadata(), start, end, origin.order());
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        return salvageAttributes(step, damage -> {
            throw damage;
        });
    }

    @Override
    public Map<String, Attribute> salvageAttributes(long step, Consumer<DamagedException> report) {
        readAttributesUpTo(step, report);
        return attributes.at(step);
    }

    @Override
    public Map<String, Attribute> attributesAfter(long earlier, long step) {
        readAttributesUpTo(step, damage -> {
            throw damage;
        });
        return attributes.after(earlier, step);
    }

    private void readAttributesUpTo(long step, Consumer<DamagedException> report) {
        List<StepPositions> records = index.records();
        for (; recordsWithKnownAttributes < records.size(); recordsWithKnownAttributes++) {
            StepPositions record = records.get(recordsWithKnownAttributes);
            if (record.step() > step) {
                break;
            }
            if (record.end() - record.attributes() != EMPTY_INDEX) {
                try {
                    MetadataCursor bytes = read(files, record.attributes(), record.end());
                    index.checkUnchanged();
                    attributes.add(bytes, record.step());
                } catch (DamagedException e) {
                    index.checkUnchanged();
                    report.accept(e);
                }
            }
        }
    }

    @Override
    public Writer refresh() {
        int known = index.records().size();
        index.update();
        for (StepPositions record :
                index.records().subList(known, index.records().size())) {
            if (record.step() <= latestRead && record.attributes() - record.variables() != EMPTY_INDEX) {
                throw new UnsupportedException(("Step %s has grown since it was read: its writer flushes within steps,"
                                + " and BP4 does not mark where they end. Read the dataset once it is closed")
                        .formatted(record.step()));
            }
        }
        String fault = index.fault();
        // Damage fails only a later call that finds nothing new, so that a stream gives the steps before it.
        if (fault != null && !index.mayArrive() && index.records().size() == known && refreshed) {
            throw new DamagedException(fault);
        }
        refreshed = true;
        return index.active() || fault != null ? Writer.RUNNING : Writer.CLOSED;
    }

    /**
     * Digests the step's first index record, which holds the time of writing, and its metadata. An empty step has no
     * record, and uses the next step's.
     */
    @Override
    public long fingerprint(long step) {
        try (FilePool now = new FilePool(2)) {
            StepPositions record = index.reread(now, index.firstFrom(step));
            if (record == null) {
                return 0;
            }
            CRC32C crc = new CRC32C();
            try {
                MetadataCursor bytes = read(now, record.groups(), record.end());
                crc.update(bytes.view(bytes.remaining()));
            } catch (DamagedException e) {
                // The metadata is damaged, so the digest covers only the index record.
            }
            return (record.time() * 31 + record.end()) << 32 | crc.getValue();
        }
    }

    @Override
    public void close() {
        files.close();
    }
}

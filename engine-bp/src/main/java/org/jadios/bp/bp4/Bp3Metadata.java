package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.zip.CRC32C;
import org.jadios.Attribute;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Reads the metadata of a BP3 file. Its indices cover all steps and are written at close, so they are read whole at the
 * open, and no file stays open. The steps are the distinct step numbers of the process groups.
 */
public final class Bp3Metadata implements MetadataSource {
    private final StoragePath file;
    private final ProducerInfo origin;

    private final MetadataCursor attributeIndex;
    private final long[] stepNumbers;
    private final boolean columnMajor;
    private final KindInference kinds;
    private final List<List<IndexEntry>> entriesByStep = new ArrayList<>();
    private @Nullable AttributeHistory attributes;

    /** Reads the file's indices. */
    public Bp3Metadata(StoragePath file) {
        this.file = file;
        MetadataCursor groups;
        MetadataCursor variableIndex;
        try (FilePool files = new FilePool(1)) {
            Bp3Footer footer = Bp3Footer.read(files, file);
            origin = footer.origin();
            groups = MetadataCursor.read(files, file, footer.groups(), footer.variables(), origin.order());
            variableIndex = MetadataCursor.read(files, file, footer.variables(), footer.attributes(), origin.order());
            attributeIndex = MetadataCursor.read(files, file, footer.attributes(), footer.end(), origin.order());
        }
        // ADIOS 1 leaves the entries' own length fields out of the index's length, so that is not used.
        groups.skip(ProcessGroup.INDEX_HEADER);
        columnMajor = groups.remaining() > 0 && ProcessGroup.read(groups.copy()).columnMajor();
        TreeSet<Long> numbers = new TreeSet<>();
        while (groups.remaining() > 0) {
            numbers.add(ProcessGroup.read(groups).stepNumber());
        }
        stepNumbers = numbers.stream().mapToLong(Long::longValue).toArray();
        kinds = new KindInference(origin, this::stepCount, this::entries);
        // This finds blocks in a step that no process group has, so a damaged step number cannot pass as fewer steps.
        Arrays.stream(stepNumbers).forEach(number -> entriesByStep.add(new ArrayList<>()));
        IndexEntry.readIndex(variableIndex, origin).forEach(entry -> divide(entry, entriesByStep));
    }

    /** Returns whether the path is a file that ends like BP3. */
    public static boolean recognizes(StoragePath file) {
        if (!file.isFile()) {
            return false;
        }
        try (FilePool files = new FilePool(1)) {
            return Bp3Footer.find(files, file) != null;
        }
    }

    @Override
    public Summary summary() {
        return new Summary("3", origin.producer(), columnMajor, false, false, List.of(), List.of());
    }

    @Override
    public long stepCount() {
        return stepNumbers.length;
    }

    @Override
    public StoredStep step(long step) {
        return new Bp4Step(entries(step), origin, columnMajor, kinds, null);
    }

    private List<IndexEntry> entries(long step) {

        return entriesByStep.get((int) step);
    }

    /**
     * Splits a variable's entry, which lists its blocks of all steps, into an entry for each step. Blocks of an unknown
     * type cannot be decoded to find their step, so they go to the first.
     */
    private void divide(IndexEntry entry, List<List<IndexEntry>> byStep) {
        if (!entry.hasKnownType()) {
            byStep.stream().limit(1).forEach(first -> first.add(entry));
            return;
        }
        MetadataCursor ahead = entry.sets().copy();
        MetadataCursor undivided = entry.sets().copy();
        int current = -1;
        while (undivided.remaining() > 0) {
            int run = undivided.remaining() - ahead.remaining();
            int step = ahead.remaining() == 0 ? -1 : nextStep(ahead, entry);
            if (step != current && run > 0) {
                byStep.get(current).add(new IndexEntry(entry.name(), entry.typeCode(), undivided.take(run)));
            }
            current = step;
        }
    }

    private int nextStep(MetadataCursor sets, IndexEntry entry) {
        long number = new Characteristics(sets, entry, Characteristics.Of.VARIABLE, origin).step;
        int step = Arrays.binarySearch(stepNumbers, number);
        if (step < 0) {
            throw sets.damaged("'" + entry.name() + "' has a block in step number " + number + ", which no rank wrote");
        }
        return step;
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        return history().at(storedStep(step));
    }

    @Override
    public Map<String, Attribute> attributesAfter(long earlier, long step) {
        return history().after(storedStep(earlier), storedStep(step));
    }

    private long storedStep(long step) {
        return step < 0 ? step : stepNumbers[(int) step] - 1;
    }

    private AttributeHistory history() {
        if (attributes == null) {
            AttributeHistory all = new AttributeHistory(origin, file);
            all.add(attributeIndex.copy(), stepCount() == 0 ? -1 : stepNumbers[stepNumbers.length - 1] - 1);
            attributes = all;
        }
        return attributes;
    }

    @Override
    public Writer refresh() {
        return Writer.CLOSED;
    }

    /** Digests the size and the end of the file, since the indices can be large and no step has its own. */
    @Override
    public long fingerprint(long step) {
        try (FilePool files = new FilePool(1)) {
            long size = files.size(file);
            ByteBuffer tail = ByteBuffer.allocate((int) Math.min(size, 1 << 16));
            files.read(file, size - tail.capacity(), tail);
            CRC32C crc = new CRC32C();
            crc.update(tail.flip());
            return size << 32 ^ crc.getValue();
        }
    }

    @Override
    public void close() {}
}

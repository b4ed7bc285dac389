package org.jadios.bp.bp5.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.AttributeRecord;
import org.jadios.bp.bp5.record.Bp5Step;
import org.jadios.bp.bp5.record.ChecksumTrailer;
import org.jadios.bp.bp5.record.CommittedStep;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.bp.bp5.record.MetadataSample;
import org.jadios.bp.bp5.record.StepMetadata;
import org.jadios.bp.bp5.record.StepRecord;
import org.jadios.bp.bp5.record.WriterMap;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jadios.storage.FilePool;
import org.jadios.storage.WriterWatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads the metadata of a BP5 folder. Opening scans the index and finds the formats. A step is decoded when it is asked
 * for.
 */
public final class Bp5Metadata implements MetadataSource {
    private final Bp5Folder folder;
    private final boolean verify;
    private final FilePool files = new FilePool(3);
    private final Bp5StepIndex index;
    private final ReadAheadBuffer records;
    private final OverwriteDetector fingerprints;
    private final WriterWatch writer;
    private final UnsyncedSteps unsynced;
    private final Summary summary;
    private @Nullable FormatTable formats;
    private @Nullable CommittedStep recent;
    private List<String> harmlessDamage = List.of();
    private boolean refreshed;

    /** How often the index and {@code md.0} had been read for steps when the dataset was last seen not to be cut back. */
    private long checkedReads = -1;

    private long decodedLast = -1;
    private long attributesStep = -1;
    private Map<String, Attribute> attributes = Map.of();

    /** Opens a dataset for a reader, whose checksums are verified or ignored. */
    public Bp5Metadata(Bp5Folder folder, boolean verify) {
        this(folder, verify, true);
    }

    /** Opens a dataset for an append or a repair, which expects no other writer and may itself cut the dataset back. */
    public static Bp5Metadata forWriter(Bp5Folder folder) {
        return new Bp5Metadata(folder, true, false);
    }

    private Bp5Metadata(Bp5Folder folder, boolean verify, boolean reader) {
        this.folder = folder;
        this.verify = verify;
        writer = new WriterWatch(folder.lock());
        index = new Bp5StepIndex(folder, files, reader ? writer : null);
        records = new ReadAheadBuffer(files, folder.metadata());
        fingerprints = new OverwriteDetector(folder, files, index);

        unsynced = new UnsyncedSteps(folder, index, writer, this, reader);
        try {
            index.scan();
            unsynced.hideIncomplete(false);
            if (reader) {
                fingerprints.watchNewest();
            }
            summary = summarize();
            // The other files were opened after the index, and must be of the same run.
            fingerprints.checkNotReplaced();
        } catch (RuntimeException | Error e) {
            try (files) {
                if (e instanceof DamagedException) {
                    checkNotMixed();
                }
            }
            throw e;
        }
    }

    /** Called on damage, which may only be that remote files were fetched one before and one after an overwrite. */
    private void checkNotMixed() {
        if (folder.path().nativePath().isEmpty()) {
            folder.path().expire();
            fingerprints.checkNotReplaced();
        }
    }

    private Summary summarize() {
        IndexHeader header = index.header();
        List<String> damage = new ArrayList<>();
        List<String> notices = new ArrayList<>();
        String indexDamage = index.damage();
        if (indexDamage != null) {
            damage.add(indexDamage);
        } else if (header == null) {
            notices.add(folder.index() + " has no whole header: its writer has not finished a step");
        } else if (unsynced.hidden() > 0) {
            notices.add("the last %s step(s) in %s are left out, since their bytes have not all reached the disk"
                    .formatted(unsynced.hidden(), folder.index()));
        } else if (index.tail() > 0) {
            notices.add("%s ends in %s bytes of a step that is not finished".formatted(folder.index(), index.tail()));
        }
        if (header == null) {
            return new Summary("5.2", "", false, false, true, notices, damage);
        }
        if (verify && !header.version().equals("5.2")) {
            throw new UnsupportedException(
                    "%s says that it is BP %s, but only 5.2 is known. If that is damage, VerifyChecksums=Off reads on"
                            .formatted(folder.index(), header.version()));
        }
        if (verify && !header.isAsCreated() && index.count() > 0 && index.map(0).isOurs()) {
            // The header's flags affect all that a reader shows, so verify it now, through the checksum of step 0.
            commit(0);
        }
        if (header.active()) {
            notices.add(
                    hasDeadWriter()
                            ? "its writer died before closing it"
                            : "its writer is still running, or died before closing it");
        }
        if (index.count() > 0) {
            harmlessDamage = List.copyOf(formats().damage());
        }
        return new Summary(
                header.version(),
                header.producer(),
                header.columnMajor(),
                header.flattened(),
                header.active(),
                notices,
                damage);
    }

    /** Returns the index as of the open or the last refresh. */
    public Bp5StepIndex index() {
        return index;
    }

    /** Returns how many steps of the index are left out, because a crash came before they were on disk. */
    public int incompleteSteps() {
        return unsynced.hidden();
    }

    /** Returns the formats of a dataset that has steps. */
    public FormatTable formats() {
        if (formats == null) {
            FormatTable table = new FormatTable(
                    folder.formats(),
                    files,
                    Objects.requireNonNull(index.header()).order());
            table.scan();
            formats = table;
        }
        return formats;
    }

    /** Reads and verifies a step, without decoding its records. */
    public CommittedStep commit(long step) {
        if (recent == null || recent.step() != step) {
            CommittedStep read;
            try {
                read = readAhead(step);
            } catch (DamagedException e) {
                checkNotMixed();
                fingerprints.checkNotCutBack(null);
                throw e;
            }
            long reads = records.reads() + index.records().reads();
            if (reads != checkedReads
                    && fingerprints.checkNotCutBack(read.block().trailer())) {
                checkedReads = reads;
            }
            recent = read;
        }
        return recent;
    }

    /** Like {@link #read}, from bytes that may have been read along with an earlier step's. */
    private CommittedStep readAhead(long step) {
        // Only a checksum would show that a running writer's bytes had not all arrived when they were read ahead.
        boolean safe = !isActive() || (verify && index.map(step).isOurs());
        try {
            return read(step, safe ? index.metadataEnd() : 0);
        } catch (DamagedException e) {
            boolean hadMetadata = records.forget();
            if (!index.records().forget() && !hadMetadata) {
                throw e;
            }
            return read(step, 0);
        }
    }

    /** Reads and verifies a step as the files have it now, which may be one that is not shown yet. */
    StoredStep stepAsStored(long step) {
        return new Bp5Step(read(step, 0), formats());
    }

    /**
     * Reads and verifies a step. It counts as ADIOS2's, and so goes unchecked, only if it has no trailer <em>and</em>
     * its writer map counts aggregators. No single fault causes both.
     *
     * @param stableEnd how far {@code md.0} may be read ahead
     */
    private CommittedStep read(long step, long stableEnd) {
        IndexHeader header = Objects.requireNonNull(index.header());
        WriterMap map = index.map(step);
        StepRecord record = index.record(step);
        if (verify && !record.isWellFormed()) {
            throw new DamagedException(
                    "%s, offset %s: the step's record is damaged".formatted(folder.index(), index.positionOf(step)));
        }
        MetadataBytes bytes = records.read(record.metadataPosition(), record.metadataSize(), stableEnd, header.order());
        StepMetadata block = StepMetadata.decode(bytes, map.writers());
        ChecksumTrailer trailer = block.trailer();
        boolean checked = verify && (trailer != null || map.isOurs());
        if (checked
                && (trailer == null
                        || trailer.step() != step
                        || !ChecksumTrailer.matches(bytes.buffer(), header, map, record))) {
            throw bytes.damaged(
                    0,
                    "these %s bytes of metadata, with the header and offset %s of %s, do not match their checksum"
                            .formatted(
                                    bytes.size(),
                                    index.positionOf(step),
                                    folder.index().name()));
        }
        return new CommittedStep(step, header, map, record, block, MetadataSample.of(bytes), checked);
    }

    @Override
    public Summary summary() {
        return summary;
    }

    @Override
    public List<String> harmlessDamage() {
        return harmlessDamage;
    }

    @Override
    public long stepCount() {
        return index.count();
    }

    @Override
    public StoredStep step(long step) {
        CommittedStep committed = commit(step);
        try {
            return new Bp5Step(committed, formats());
        } catch (DamagedException e) {
            checkNotMixed();
            throw e;
        }
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        return salvageAttributes(step, new Unsalvaged(verify));
    }

    /** Throws damage, unless checksums are ignored. */
    private record Unsalvaged(boolean verify) implements Consumer<DamagedException> {
        @Override
        public void accept(DamagedException damage) {
            if (verify) {
                throw damage;
            }
            Failures.warn("damaged attributes are left out: " + damage.getMessage());
        }
    }

    @Override
    public Map<String, Attribute> attributesAfter(long earlier, long step) {
        return collectAttributes(earlier, step, new Unsalvaged(verify));
    }

    private Map<String, Attribute> collectAttributes(long earlier, long step, Consumer<DamagedException> report) {
        Map<String, Attribute> found = new HashMap<>();
        for (long at = step; at > earlier; ) {
            at = addAttributes(at, found, report);
        }
        return found;
    }

    private static void addMissing(Map<String, Attribute> from, Map<String, Attribute> to) {
        for (Attribute attribute : from.values()) {
            to.putIfAbsent(attribute.name(), attribute);
        }
    }

    /** Collects the attributes backwards from the step, as far as the step that was asked for last, whose result is kept. */
    @Override
    public Map<String, Attribute> salvageAttributes(long step, Consumer<DamagedException> report) {
        if (step < attributesStep) {
            attributesStep = -1;
            attributes = Map.of();
        }
        Map<String, Attribute> found = collectAttributes(attributesStep, step, report);
        if (!found.isEmpty()) {
            addMissing(attributes, found);
            attributes = Collections.unmodifiableMap(found);
        }
        attributesStep = step;
        return attributes;
    }

    /** Adds the attributes of a step that no later one has replaced, and returns the step to go on with. */
    private long addAttributes(long step, Map<String, Attribute> found, Consumer<DamagedException> report) {
        try {
            CommittedStep commit = commit(step);
            Map<String, Attribute> own = new HashMap<>();
            for (MetadataBytes record : commit.block().attributes()) {
                FfsFormat format = formats().of(record, commit.checked()).description();
                for (Attribute attribute : AttributeRecord.decode(format, record)) {
                    own.put(attribute.name(), attribute);
                }
            }
            addMissing(own, found);
            return commit.earlierAttributes();
        } catch (DamagedException e) {
            checkNotMixed();
            report.accept(new DamagedException("in step " + step + ", " + e.getMessage(), e));
            return step - 1;
        }
    }

    @Override
    public boolean mayHave(String name) {
        return index.count() > 0 && (formats().mayHave(name) || !hasLatestFormats());
    }

    /**
     * Returns whether the last step can be decoded. If {@code mmd.0} was truncated between two formats, only this shows
     * it.
     */
    private boolean hasLatestFormats() {
        try {
            if (decodedLast < index.count() - 1) {
                step(index.count() - 1);
                decodedLast = index.count() - 1L;
            }
            return true;
        } catch (DamagedException e) {
            return false;
        }
    }

    /** Damage in the index fails only a call after the first, so that a stream gives the steps before it. */
    @Override
    public Writer refresh() {
        int known = index.count();
        records.forget();
        fingerprints.checkNotReplaced();
        index.scan();
        boolean died = isActive() && hasDeadWriter();
        if (died) {
            // It may have committed more steps, or closed, between the first scan and its death.
            folder.path().expire();
            index.scan();
        }
        unsynced.hideIncomplete(!died);
        fingerprints.watchNewest();
        String damage = index.damage();
        if (damage != null && index.count() == known && refreshed) {
            throw new DamagedException(damage);
        }
        refreshed = true;
        if (damage != null || (isActive() && !died) || unsynced.areOnTheirWay()) {
            return Writer.RUNNING;
        }
        return isActive() ? Writer.DIED : Writer.CLOSED;
    }

    @Override
    public boolean isWrittenElsewhere() {
        return writer.hasSeenWriterElsewhere();
    }

    private boolean isActive() {
        IndexHeader header = index.header();
        return header == null || header.active();
    }

    /**
     * Returns whether a jadios writer left its lock behind. Once ADIOS2, which takes no lock, has added steps, the lock
     * says nothing.
     */
    private boolean hasDeadWriter() {
        return index.isOurs() && writer.hasDied();
    }

    @Override
    public long fingerprint(long step) {
        return fingerprints.of(step);
    }

    @Override
    public void close() {
        files.close();
        records.close();
        index.records().close();
    }
}

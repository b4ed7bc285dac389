package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.aggregation.FilePool;
import org.jadios.aggregation.WriterLock;
import org.jadios.bp.bp5.layout.AttributeRecord;
import org.jadios.bp.bp5.layout.Bytes;
import org.jadios.bp.bp5.layout.Description;
import org.jadios.bp.bp5.layout.Folder;
import org.jadios.bp.bp5.layout.IndexHeader;
import org.jadios.bp.bp5.layout.StepRecord;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jspecify.annotations.Nullable;

/** A BP5 dataset's steps. Opening scans the index and the heads of the formats, and decodes no step. */
public final class Bp5Metadata implements MetadataSource {
    /** A fingerprint takes in this much from each end of a step's block. */
    private static final int SAMPLE = 16 * 1024;

    private final Folder folder;
    private final boolean verify;
    private final FilePool files = new FilePool(3);
    private final StepIndex index;
    private final Summary summary;
    private @Nullable FormatTable formats;
    private @Nullable Commit recent;
    private long attributesStep = -1;
    private Map<String, Attribute> attributes = Map.of();

    /** Opens a dataset, whose checksums are verified or ignored. */
    public Bp5Metadata(Folder folder, boolean verify) {
        this.folder = folder;
        this.verify = verify;
        index = new StepIndex(folder.index(), files);
        try {
            index.scan();
            summary = summarize();
        } catch (RuntimeException | Error e) {
            files.close();
            throw e;
        }
    }

    private Summary summarize() {
        IndexHeader header = index.header();
        if (header == null) {
            String notice = folder.index() + " has no whole header: it was cut, or its writer has not finished a step";
            return new Summary("5.2", "", false, false, true, List.of(notice), List.of());
        }
        if (verify && !header.version().equals("5.2")) {
            throw new UnsupportedException(
                    "%s says that it is BP %s, but only 5.2 is known. If that is damage, VerifyChecksums=Off reads on"
                            .formatted(folder.index(), header.version()));
        }
        List<String> damage = new ArrayList<>();
        List<String> notices = new ArrayList<>();
        String indexDamage = index.damage();
        if (indexDamage != null) {
            damage.add(indexDamage);
        } else if (index.tail() > 0) {
            notices.add("%s ends in %s bytes of a step that is not finished".formatted(folder.index(), index.tail()));
        }
        if (header.active()) {
            notices.add(hasDeadWriter() ? "its writer died before closing it" : "its writer is still running, or died before closing it");
        }
        if (index.count() > 0) {
            damage.addAll(formats().damage());
        }
        return new Summary(
                header.version(), header.producer(), header.columnMajor(), header.flattened(), header.active(), notices, damage);
    }

    /** Returns the index as of the open or the last refresh. */
    public StepIndex index() {
        return index;
    }

    /** Returns the formats of a dataset that has steps. */
    public FormatTable formats() {
        if (formats == null) {
            FormatTable table = new FormatTable(folder.formats(), files, Objects.requireNonNull(index.header()).order());
            table.scan();
            formats = table;
        }
        return formats;
    }

    /** Reads and verifies a step, without decoding its records. */
    public Commit commit(long step) {
        if (recent == null || recent.step() != step) {
            recent = Commit.read(folder, files, index, step, verify);
        }
        return recent;
    }

    @Override
    public Summary summary() {
        return summary;
    }

    @Override
    public long stepCount() {
        return index.count();
    }

    @Override
    public StoredStep step(long step) {
        return new Bp5Step(commit(step), formats());
    }

    /** Goes back through the steps that hold attributes, as far as the step that was asked for last. */
    @Override
    public Map<String, Attribute> attributes(long step) {
        if (step < attributesStep) {
            attributesStep = -1;
            attributes = Map.of();
        }
        Map<String, Attribute> found = new HashMap<>();
        for (long at = step; at > attributesStep; ) {
            Commit commit = commit(at);
            Map<String, Attribute> own = new HashMap<>();
            for (Bytes record : commit.block().attributes()) {
                Description format = formats().of(record, commit.checked()).description();
                for (Attribute attribute : AttributeRecord.decode(format, record)) {
                    own.put(attribute.name(), attribute);
                }
            }
            own.forEach(found::putIfAbsent);
            at = commit.earlierAttributes();
        }
        if (!found.isEmpty()) {
            attributes.forEach(found::putIfAbsent);
            attributes = Collections.unmodifiableMap(found);
        }
        attributesStep = step;
        return attributes;
    }

    @Override
    public boolean mayHave(String name) {
        return index.count() > 0 && formats().mayHave(name);
    }

    @Override
    public Writer refresh() {
        int known = index.count();
        checkNotReplaced();
        index.scan();
        boolean died = isActive() && hasDeadWriter();
        if (died) {
            // It may have committed more, or closed, between the scan and its end.
            index.scan();
        }
        String damage = index.damage();
        if (damage != null && index.count() == known) {
            throw new DamagedException(damage);
        }
        if (damage != null || (isActive() && !died)) {
            return Writer.RUNNING;
        }
        return isActive() ? Writer.DIED : Writer.CLOSED;
    }

    private boolean isActive() {
        IndexHeader header = index.header();
        return header == null || header.active();
    }

    /** ADIOS2 takes no lock, so a lock that was left behind says nothing once ADIOS2 has added steps. */
    private boolean hasDeadWriter() {
        IndexHeader header = index.header();
        boolean ours = index.count() > 0 ? index.map(index.count() - 1).isOurs() : header != null && header.isOurs();
        return ours && WriterLock.abandoned(folder.lock());
    }

    private void checkNotReplaced() {
        if (files.replaced(folder.index())) {
            throw new AdiosException(folder.path() + " was overwritten or removed while it was being read");
        }
    }

    @Override
    public long fingerprint(long step) {
        checkNotReplaced();
        // Not CRC32C, in which a block that ends in its own CRC32C would cancel itself out.
        CRC32 crc = new CRC32();
        ByteBuffer head = ByteBuffer.allocate(StepRecord.FIXED).order(Objects.requireNonNull(index.header()).order());
        files.readUpTo(folder.index(), index.positionOf(step), head);
        crc.update(head.array());
        StepRecord record = new StepRecord(head.clear(), 1);
        long position = record.metadataPosition();
        long size = record.metadataSize();
        if (position >= 0 && size >= 0 && size < Long.MAX_VALUE / 2 - position) {
            int length = (int) Math.min(size, SAMPLE);
            sample(crc, position + size - length, length);
            sample(crc, position, (int) Math.min(size - length, SAMPLE));
        }
        return crc.getValue();
    }

    private void sample(CRC32 crc, long position, int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        files.readUpTo(folder.metadata(), position, bytes);
        crc.update(bytes.flip());
    }

    @Override
    public void close() {
        files.close();
    }
}

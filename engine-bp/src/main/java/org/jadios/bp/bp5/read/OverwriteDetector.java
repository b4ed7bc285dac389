package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jadios.AdiosException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.ChecksumTrailer;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.bp.bp5.record.MetadataSample;
import org.jadios.bp.bp5.record.StepRecord;
import org.jadios.storage.FilePool;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a BP5 dataset was overwritten, or cut back to fewer steps, under a reader that has its metadata open. Every
 * cut-back drops the newest step, so it is enough to watch that one.
 */
final class OverwriteDetector {
    /** A fingerprint takes in this much from each end of a step's metadata. */
    private static final int SAMPLE = 16 * 1024;

    private final Bp5Folder folder;
    private final FilePool files;
    private final Bp5StepIndex index;
    private long newest = -1;
    private @Nullable MetadataSample ofNewest;

    /** The trailer of the newest step, whose salt all steps of the same run share. */
    private @Nullable ChecksumTrailer trailer;

    /** The size of {@code md.0} if the newest step's metadata is not all in it, which leaves nothing to sample. */
    private long damagedSize = -1;

    private long digestOfNewest;

    OverwriteDetector(Bp5Folder folder, FilePool files, Bp5StepIndex index) {
        this.folder = folder;
        this.files = files;
        this.index = index;
    }

    /** Fails if the index is no longer the file that was opened. */
    void checkNotReplaced() {
        if (files.replaced(folder.index())) {
            throw new AdiosException(folder.path() + " was overwritten or removed while it was being read");
        }
    }

    /** Goes over to watching the last step that the index shows now. */
    void watchNewest() {
        long step = index.count() - 1L;
        if (step <= newest) {
            return;
        }
        StepRecord record = head(step);
        int length = (int) Math.max(0, Math.min(record.metadataSize(), MetadataSample.SIZE));
        MetadataBytes end = readEnd(folder, files, record.metadataPosition() + record.metadataSize() - length, length);
        long digest = digest(step);
        checkNotCutBack(null);
        boolean whole = length > 0 && end.size() == length;
        newest = step;
        digestOfNewest = digest;
        ofNewest = whole ? MetadataSample.of(end) : null;
        trailer = whole ? ChecksumTrailer.find(end.buffer(), 0) : null;
        damagedSize = whole ? -1 : files.size(folder.metadata());
    }

    /**
     * Fails if a step that was just read may be of a run that began after this reader found the step.
     *
     * @param read that step's trailer, if it has one. With the salt of the watched step, there is no need to read again.
     * @return whether it did read, and so found all that was read before to be of the watched run
     */
    boolean checkNotCutBack(@Nullable ChecksumTrailer read) {
        if (newest < 0 || (read != null && trailer != null && read.salt() == trailer.salt())) {
            return false;
        }
        if (ofNewest != null ? !isStored(ofNewest, folder, files) : files.size(folder.metadata()) != damagedSize) {
            throw cutBack(folder);
        }
        return true;
    }

    /** Returns whether {@code md.0} still has the bytes of a sample. */
    static boolean isStored(MetadataSample sample, Bp5Folder folder, FilePool files) {
        MetadataSample now = MetadataSample.of(readEnd(folder, files, sample.position(), sample.length()));
        return now.length() == sample.length() && now.digest() == sample.digest();
    }

    /** Reads as much of a range of {@code md.0} as there is. A damaged index can give any position. */
    private static MetadataBytes readEnd(Bp5Folder folder, FilePool files, long position, int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        if (position >= 0 && position < Long.MAX_VALUE / 2) {
            files.readUpTo(folder.metadata(), position, bytes);
        }
        return new MetadataBytes(bytes.flip(), "md.0", position);
    }

    static AdiosException cutBack(Bp5Folder folder) {
        return new AdiosException(folder.path() + " was overwritten or cut back while it was being read");
    }

    /** Returns a digest of a step as it is stored now. */
    long of(long step) {
        checkNotReplaced();
        long digest = digest(step);
        if (newest >= 0 && (step == newest ? digest : digest(newest)) != digestOfNewest) {
            throw cutBack(folder);
        }
        return digest;
    }

    /** Reads the part of a step's index record that says where its metadata is. */
    private StepRecord head(long step) {
        ByteBuffer head = ByteBuffer.allocate(StepRecord.FIXED)
                .order(Objects.requireNonNull(index.header()).order());
        files.readUpTo(folder.index(), index.positionOf(step), head);
        return new StepRecord(head.clear(), 1);
    }

    private long digest(long step) {
        // Not CRC32C, in which bytes that end in their own CRC32C would cancel themselves out.
        CRC32 crc = new CRC32();
        StepRecord record = head(step);
        crc.update(record.bytes().duplicate());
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
        if (length > 0) {
            ByteBuffer bytes = ByteBuffer.allocate(length);
            files.readUpTo(folder.metadata(), position, bytes);
            crc.update(bytes.flip());
        }
    }
}

package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jadios.AdiosException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.StepRecord;
import org.jadios.storage.FilePool;

/** Notices that a dataset was overwritten or cut back under its reader. */
final class OverwriteDetector {
    /** A fingerprint takes in this much from each end of a step's block. */
    private static final int SAMPLE = 16 * 1024;

    private final Bp5Folder folder;
    private final FilePool files;
    private final Bp5StepIndex index;
    private long newest = -1;
    private long ofNewest;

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

    /** Remembers the last step that the index shows. While that stays, so do the places of all earlier ones. */
    void watchNewest() {
        if (newest < index.count() - 1) {
            ofNewest = digest(index.count() - 1);
            newest = index.count() - 1L;
        }
    }

    /** Returns a digest of a step as it is stored now. */
    long of(long step) {
        checkNotReplaced();
        long digest = digest(step);
        if (newest >= 0 && (step == newest ? digest : digest(newest)) != ofNewest) {
            throw new AdiosException(folder.path() + " was overwritten or cut back while it was being read");
        }
        return digest;
    }

    private long digest(long step) {
        // Not CRC32C, in which a block that ends in its own CRC32C would cancel itself out.
        CRC32 crc = new CRC32();
        ByteBuffer head = ByteBuffer.allocate(StepRecord.FIXED)
                .order(Objects.requireNonNull(index.header()).order());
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
        if (length > 0) {
            ByteBuffer bytes = ByteBuffer.allocate(length);
            files.readUpTo(folder.metadata(), position, bytes);
            crc.update(bytes.flip());
        }
    }
}

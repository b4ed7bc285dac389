package org.jadios.bp.bp5.write;

import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.SyncMark;
import org.jadios.storage.OutputFile;

/** Keeps a dataset's {@link SyncMark} up to date, on rank 0. */
final class SyncMarkWriter implements AutoCloseable {
    private final OutputFile file;
    private final String token;
    private int nextSlot;

    /** Starts with the steps that the writer keeps, which must be on disk. */
    SyncMarkWriter(Bp5Folder folder, String token, long keptSteps) {
        this.token = token;
        file = folder.syncMark().openOutput();
        try {
            file.write(0, new SyncMark(keptSteps, token).toBytes(2));
            file.sync();
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    void advance(long steps) {
        file.write((long) nextSlot * SyncMark.SLOT, new SyncMark(steps, token).toBytes(1));
        file.sync();
        nextSlot = 1 - nextSlot;
    }

    @Override
    public void close() {
        file.close();
    }
}

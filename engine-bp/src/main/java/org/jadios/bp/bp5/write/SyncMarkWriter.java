package org.jadios.bp.bp5.write;

import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.SyncMark;
import org.jadios.storage.OutputFile;

/** Keeps a dataset's {@link SyncMark} up to date, on rank 0. */
final class SyncMarkWriter implements AutoCloseable {
    private final OutputFile file;
    private final String token;
    private final long bootId;
    private long steps;
    private int nextSlot;

    /** Starts with the steps that the writer keeps, which must be on disk. */
    SyncMarkWriter(Bp5Folder folder, String token, long bootId, long keptSteps) {
        this.bootId = bootId;
        steps = keptSteps;
        this.token = token;
        file = folder.syncMark().openOutput();
        try {
            file.write(0, new SyncMark(keptSteps, token, bootId).toBytes(2));
            file.sync();
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    void advance(long synced) {
        steps = synced;
        file.write((long) nextSlot * SyncMark.SLOT, new SyncMark(steps, token, bootId).toBytes(1));
        file.sync();
        nextSlot = 1 - nextSlot;
    }

    /** Records that the later steps may be incomplete although the host has not crashed. */
    void recordFailedSync() {
        file.write(0, new SyncMark(steps, token, 0).toBytes(2));
    }

    @Override
    public void close() {
        file.close();
    }
}

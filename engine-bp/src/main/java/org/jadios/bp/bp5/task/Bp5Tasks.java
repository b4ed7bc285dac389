package org.jadios.bp.bp5.task;

import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.core.engine.TaskFormat;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.StoragePath;

/** How tasks write BP5. */
public final class Bp5Tasks implements TaskFormat {
    private Bp5Tasks() {}

    /** Returns the supertype, so that a program without tasks loads none of these classes. */
    public static TaskFormat create() {
        return new Bp5Tasks();
    }

    @Override
    public Committer openCommitter(WriteRequest request) {
        return new Bp5Committer(request);
    }

    @Override
    public Part openPart(StoragePath dataset, byte[] ticket, int task, SequentialOutput file) {
        return new Bp5TaskPart(new Bp5Folder(dataset), ticket, task, file);
    }
}

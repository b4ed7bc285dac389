package org.jadios.tests.faults;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.SyncMark;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.storage.StoragePath;

/** Gives a dataset another boot id than the host's, as it has after a real power cut. */
public final class Reboot {
    private Reboot() {}

    /** Changes the sync mark of a BP5 dataset. */
    static void ofBp5(Path dataset) {
        SyncMark mark = SyncMark.read(new Bp5Folder(StoragePath.of(dataset)));
        if (mark != null) {
            byte[] slots = new byte[2 * SyncMark.SLOT];
            new SyncMark(mark.steps(), mark.token(), mark.bootId() + 1)
                    .toBytes(2)
                    .get(slots);
            Folders.replace(dataset.resolve("jadios.synced"), slots);
        }
    }

    /** Changes the last synced commit record in the bytes of an HDF5 file. */
    public static void ofHdf5(byte[] state) {
        ByteBuffer file = ByteBuffer.wrap(state).order(ByteOrder.LITTLE_ENDIAN);
        int at = (int) StampedSuperblock.decode(file).syncedRecord();
        CommitRecord synced = CommitRecord.decode(file, at, at);
        CommitRecord ofAnotherBoot = new CommitRecord(
                at,
                synced.stepCount(),
                synced.boot() + 1,
                synced.root(),
                synced.addedGroup(),
                synced.metadataStart(),
                synced.end(),
                synced.metadataChecksum());
        file.put(at, ofAnotherBoot.encode(), 0, CommitRecord.BYTES);
    }
}

package org.jadios.core.publish;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jadios.AdiosException;
import org.jadios.core.engine.Failures;
import org.jadios.storage.ByteSource;
import org.jadios.storage.InputFile;
import org.jadios.storage.OutputFile;
import org.jadios.storage.OwnerOnlyFiles;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jadios.storage.Workers;

/**
 * The file on rank 0's own disk in which a dataset that is one file is written, before it goes to an object store as a whole. That
 * upload fails if another program has changed the object since the open.
 */
public final class LocalCopy {
    private static final int PIECE = 8 << 20;
    private static final int DOWNLOADS = 4;

    private final StoragePath dataset;
    private final StoredObject object;
    private final StoragePath folder;

    /** Notes the object's version, and makes a folder for the file within the given one. */
    public LocalCopy(StoragePath dataset, Path directory) {
        this.dataset = dataset;
        object = StoredObject.find(dataset);
        folder = OwnerOnlyFiles.newFolder(directory, "jadios-staged-");
    }

    /** Returns the file, which exists only after a {@link #download}, or once the engine has created it. */
    public StoragePath file() {
        return folder.resolve(dataset.name());
    }

    /** Fills the file with the object's bytes. */
    public void download() {
        try (InputFile in = dataset.openInput();
                OutputFile out = file().openOutput()) {
            long size = in.size();
            Workers.forRequests(DOWNLOADS).forEach((size + PIECE - 1) / PIECE, number -> {
                ByteBuffer piece = ByteBuffer.allocate((int) Math.min(PIECE, size - number * PIECE));
                read(in, number * PIECE, piece, dataset);
                out.write(number * PIECE, piece.flip());
            });
        }
    }

    private static void read(InputFile in, long position, ByteBuffer into, StoragePath file) {
        in.read(position, into);
        if (into.hasRemaining()) {
            throw new AdiosException(file + " became shorter while it was being copied");
        }
    }

    /** Replaces the object by the closed file, and deletes the file. After a failure the file stays. */
    public void upload() {
        try (InputFile in = file().openInput()) {
            long size = in.size();
            object.replace(StoredObject.newIdentity(), new ByteSource() {
                @Override
                public long size() {
                    return size;
                }

                @Override
                public void read(long position, ByteBuffer into) {
                    LocalCopy.read(in, position, into, file());
                }
            });
        } catch (RuntimeException e) {
            throw keptAfter(e);
        }
        discard();
    }

    /** Returns a failure that also says where the steps are. */
    public AdiosException keptAfter(RuntimeException failure) {
        return new AdiosException(
                "%s. The finished steps are kept in %s on the host of rank 0: upload that file, and then delete it"
                        .formatted(Failures.describe(failure), file()),
                failure);
    }

    /** Deletes the file. */
    public void discard() {
        file().delete();
        folder.delete();
    }
}

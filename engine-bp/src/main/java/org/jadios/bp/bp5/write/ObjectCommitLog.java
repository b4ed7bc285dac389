package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.ByteSource;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Commits steps in an object store. Each step has subfiles of its own, numbered above all that were there at the open, and one
 * conditional write of the index commits it. After a request has failed nothing more is changed, since it may still take effect:
 * the dataset is then as a crash would leave it.
 */
final class ObjectCommitLog extends CommitLog {
    private final Bp5Folder folder;

    /** The dataset as it was at the open. */
    private final Bp5Folder snapshot;

    /** What publishing makes useless. */
    private final List<StoragePath> replaced = new ArrayList<>();

    private @Nullable MetadataObjects objects;
    private @Nullable ObjectDraft draft;
    private MetadataFileLengths ends = new MetadataFileLengths(0, IndexHeader.SIZE, 0, 0);
    private int firstSubfile;

    /** Whether all requests so far have succeeded. */
    private boolean sound;

    private ObjectCommitLog(WriteRequest request) {
        super(request);
        folder = new Bp5Folder(request.dataset());
        snapshot = new Bp5Folder(request.dataset().cached());
    }

    /** Returns the supertype, so that a writer in a file system does not load this class. */
    static CommitLog create(WriteRequest request) {
        return new ObjectCommitLog(request);
    }

    @Override
    public void start() {
        AtomicReference<@Nullable SubfileSet> listed = new AtomicReference<>();
        Workers.forRequests(2).forEach(2, task -> {
            if (task == 0) {
                objects = new MetadataObjects(folder, snapshot);
            } else {
                listed.set(new SubfileSet(folder));
            }
        });
        SubfileSet subfiles = Objects.requireNonNull(listed.get());
        if (snapshot.s3Sidecar().isFile()) {
            throw new UnsupportedException(
                    "its s3.json says that ADIOS2 keeps the data elsewhere. Choose another name");
        }
        firstSubfile = subfiles.firstUnused();
        StoragePath draftFolder = request.draft();
        if (draftFolder != null) {
            startDraft(subfiles, new Bp5Folder(draftFolder));
        } else if (objects().index.exists() && !request.append()) {
            throw new AdiosException("another program has just created " + folder.index());
        } else {
            resume(subfiles);
        }
        sound = true;
    }

    private void resume(SubfileSet subfiles) {
        KeptSteps old = objects().index.exists() ? findKept(snapshot, settings) : null;
        List<StoragePath> unused = old == null ? subfiles.paths() : old.unusedOf(subfiles);
        ends = old == null ? ends : old.ends();
        boolean cut = objects().truncate(old == null ? MetadataFileLengths.NOTHING : ends);
        if (cut && old != null) {
            // The kept steps are read as they are needed, and the objects that were examined are gone.
            old.close();
            findKept(new Bp5Folder(folder.path().cached()), settings.keeping(-1));
        }
        StoredObject.deleteAll(unused);
        if (subfiles.names().contains(folder.syncMark().name())) {
            folder.syncMark().delete();
        }
    }

    private void startDraft(SubfileSet subfiles, Bp5Folder draftFolder) {
        if (objects().index.exists()) {
            prepareToReplace(subfiles);
        }
        replaced.addAll(subfiles.paths());
        for (String name : List.of(folder.syncMark().name(), "profiling.json")) {
            if (subfiles.names().contains(name)) {
                replaced.add(folder.path().resolve(name));
            }
        }
        replaced.add(draftFolder.index());
        draft = new ObjectDraft(request);
        // A stream that opens now waits on this index, and goes on in the dataset's once that has the same identity.
        StoredObject.missing(draftFolder.index()).replace(request.token(), ByteSource.of(header().bytes()));
    }

    /** Refuses an old dataset whose files cannot hold the new one's metadata too, and deletes a dead writer's subfiles. */
    private void prepareToReplace(SubfileSet subfiles) {
        byte[] start = snapshot.index().readStart(IndexHeader.SIZE);
        IndexHeader header = new IndexHeader(Arrays.copyOf(start, IndexHeader.SIZE));
        if (!snapshot.hasBp5Index() || header.order().equals(ByteOrder.BIG_ENDIAN)) {
            throw new UnsupportedException(
                    "in an object store, a BP4 or big-endian dataset cannot be replaced in one step. Remove it, or choose another name");
        }
        List<StoragePath> unused;
        try (ExistingDataset survey = new ExistingDataset(snapshot)) {
            unused = survey.index.damage() == null ? subfiles.unusedBy(survey, survey.index.count()) : List.of();
        } catch (DamagedException | UnsupportedException unreadable) {
            return;
        }
        if (!unused.isEmpty() && header.active()) {
            objects().claim();
        }
        StoredObject.deleteAll(unused);
    }

    private MetadataObjects objects() {
        return Objects.requireNonNull(objects);
    }

    @Override
    public int firstSubfile() {
        return firstSubfile;
    }

    @Override
    MetadataFileLengths ends() {
        return ends;
    }

    /** A silent predecessor may still be about to drop unused formats. Changing the file makes that request fail. */
    @Override
    boolean wasKept(FormatId id) {
        return !request.predecessorMayReturn() && super.wasKept(id);
    }

    @Override
    void append(ByteBuffer newFormats, ByteBuffer newBlock, ByteBuffer newRecords) {
        MetadataFileLengths after = ends.after(newFormats, newBlock, newRecords);
        sound = false;
        if (draft != null) {
            draft.append(newFormats, newBlock, newRecords);
        } else {
            objects().append(ByteSource.of(newFormats), ByteSource.of(newBlock), ByteSource.of(newRecords));
        }
        ends = after;
        sound = true;
    }

    @Override
    public void publish() {
        sound = false;
        try (ObjectDraft ready = Objects.requireNonNull(draft)) {
            draft = null;
            ready.publish(objects(), request.token(), () -> StoredObject.deleteAll(replaced));
        }
        replaced.clear();
        sound = true;
    }

    @Override
    public void close() {
        KeptSteps earlier = kept();
        try (earlier;
                ObjectDraft unpublished = draft) {
            if (sound && unpublished == null) {
                objects().finish();
            } else if (sound) {
                StoredObject.deleteAll(new SubfileSet(folder).pathsFrom(firstSubfile));
            }
        }
    }
}

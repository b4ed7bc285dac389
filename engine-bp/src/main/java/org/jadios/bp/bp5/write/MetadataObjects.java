package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.storage.ByteSource;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * BP5's three metadata files in an object store. Each is only ever replaced on the condition that it is as this writer last saw
 * it.
 *
 * <p>An earlier writer's request to replace the index may still be on its way. So before a writer changes or deletes anything that
 * such an index could name, it {@linkplain #claim claims} the dataset by changing the index itself. A version is a digest of the
 * content, and so the claim writes a random value into the header's open flag.
 */
final class MetadataObjects {
    final StoredObject formats;
    final StoredObject metadata;
    final StoredObject index;

    private final Workers requests;

    /** The open flag that this writer has stored, or -1. */
    private int flag = -1;

    /**
     * Notes the files' versions, which must come before anything is concluded from their contents.
     *
     * @param snapshot a cached path to the same folder
     */
    MetadataObjects(Bp5Folder folder, Bp5Folder snapshot) {
        requests = StoredObject.requestsTo(folder.path());
        snapshot.path()
                .prefetch(Stream.of(folder.index(), folder.metadata(), folder.formats(), folder.s3Sidecar())
                        .map(StoragePath::name)
                        .toList());
        index = StoredObject.find(folder.index(), snapshot.index());
        metadata = StoredObject.find(folder.metadata(), snapshot.metadata());
        formats = StoredObject.find(folder.formats(), snapshot.formats());
    }

    /** Makes requests at the same time, and returns when all have ended. */
    void together(Runnable... work) {
        requests.forEach(work.length, i -> work[(int) i].run());
    }

    /** Returns the open flag, or -1 if there is no header. */
    private int storedFlag() {
        return flag >= 0 || index.size() <= IndexHeader.ACTIVE
                ? flag
                : index.range(IndexHeader.ACTIVE, IndexHeader.ACTIVE + 1)
                                .toBuffer()
                                .get()
                        & 0xFF;
    }

    /** Returns whether the index says that a writer has the dataset open, or has died. */
    boolean isOpen() {
        return storedFlag() != 0;
    }

    /** Returns a flag other than the stored one, which says that the dataset is open and md.0 may be ahead of the index. */
    private int newClaim() {
        int claim = ThreadLocalRandom.current().nextInt(IndexHeader.CUTTING_BACK, 255);
        return claim == storedFlag() ? 255 : claim;
    }

    /** Makes all earlier writers' requests for the index fail, and changes no step. */
    void claim() {
        if (flag < IndexHeader.CUTTING_BACK && index.size() >= IndexHeader.SIZE) {
            rewriteIndex(index.identity(), index.size(), newClaim());
        }
    }

    /** Claims the dataset, and removes all that follows some whole steps. Returns whether there was any, since readers then fail. */
    boolean truncate(MetadataFileLengths ends) {
        boolean cuts =
                index.size() > ends.index() || metadata.size() > ends.metadata() || formats.size() > ends.formats();
        if (ends.index() == 0) {
            replaceIndex(index.identity(), ByteSource.zeros(0));
        } else {
            rewriteIndex(identityAfterCut(index, ends.index()), ends.index(), newClaim());
        }
        together(() -> cut(metadata, ends.metadata()), () -> cut(formats, ends.formats()));
        return cuts;
    }

    private static void cut(StoredObject object, long length) {
        if (object.size() > length) {
            object.replace(identityAfterCut(object, length), object.range(0, length));
        }
    }

    private static String identityAfterCut(StoredObject object, long length) {
        return object.size() > length ? StoredObject.newIdentity() : object.identity();
    }

    /** Stores a claimed index with a new header and the given records. */
    void replaceIndex(String identity, ByteSource records) {
        int claim = newClaim();
        index.replace(
                identity, ByteSource.of(IndexHeader.create().bytes().put(IndexHeader.ACTIVE, (byte) claim)), records);
        flag = claim;
    }

    private void rewriteIndex(String identity, long length, int newFlag) {
        try (StoredObject.Replacement next = prepareIndex(identity, length, newFlag, ByteSource.zeros(0))) {
            next.commit();
        }
        flag = newFlag;
    }

    private StoredObject.Replacement prepareIndex(String identity, long length, int newFlag, ByteSource records) {
        return newFlag == flag
                ? index.prepare(identity, index.range(0, length), records)
                : index.prepare(
                        identity,
                        index.range(0, IndexHeader.ACTIVE),
                        ByteSource.of(ByteBuffer.wrap(new byte[] {(byte) newFlag})),
                        index.range(IndexHeader.ACTIVE + 1, length),
                        records);
    }

    /** Appends a step. The last request, which replaces the index, commits it. */
    void append(ByteSource newFormats, ByteSource block, ByteSource records) {
        AtomicReference<StoredObject.@Nullable Replacement> nextIndex = new AtomicReference<>();
        try {
            together(
                    () -> append(metadata, block),
                    () -> append(formats, newFormats),
                    () -> nextIndex.set(prepareIndex(index.identity(), index.size(), 1, records)));
            Objects.requireNonNull(nextIndex.get()).commit();
            flag = 1;
        } finally {
            StoredObject.Replacement prepared = nextIndex.get();
            if (prepared != null) {
                prepared.close();
            }
        }
    }

    private static void append(StoredObject object, ByteSource bytes) {
        if (bytes.size() > 0 || !object.exists()) {
            object.replace(object.identity(), object.range(0, object.size()), bytes);
        }
    }

    /** Marks the dataset as closed. Even one without steps then has all its files, by which ADIOS2 recognizes it. */
    void finish() {
        together(() -> append(metadata, ByteSource.zeros(0)), () -> append(formats, ByteSource.zeros(0)));
        rewriteIndex(index.identity(), index.size(), 0);
    }
}

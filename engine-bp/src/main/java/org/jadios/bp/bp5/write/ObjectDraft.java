package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.bp.bp5.record.ChecksumTrailer;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.bp.bp5.record.StepRecord;
import org.jadios.bp.bp5.record.WriterMap;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.ByteSource;
import org.jadios.storage.StoredObject;

/**
 * The metadata of a new dataset in an object store, which waits on rank 0 until it takes the old one's place. Its data is in the
 * dataset's folder already, in subfiles that the old one does not use.
 *
 * <p>Only one object can change at a time, and every state between must be a whole dataset, also to ADIOS2. That takes {@code
 * md.0} with unused bytes before the first step and after the last, and {@code mmd.0} with unused formats. So the new metadata
 * first goes behind the old, and then moves to the front:
 *
 * <pre>
 * md.0              mmd.0     md.idx
 * old               old       old
 * old  zeros  new   new old   old
 * old  zeros  new   new old   new, at the back     the commit
 * new  ...    new   new       new, at the back
 * new  ...    new   new       new, at the front
 * new               new       new, at the front
 * </pre>
 */
final class ObjectDraft implements AutoCloseable {
    private final StagingBuffer formats;
    private final StagingBuffer metadata;
    private final StagingBuffer records;
    private final WriteRequest request;

    ObjectDraft(WriteRequest request) {
        this.request = request;
        formats = request.newStaging();
        metadata = request.newStaging();
        records = request.newStaging();
    }

    void append(ByteBuffer newFormats, ByteBuffer block, ByteBuffer newRecords) {
        append(formats, newFormats);
        append(metadata, block);
        append(records, newRecords);
    }

    private static void append(StagingBuffer to, ByteBuffer bytes) {
        to.write(to.reserve(bytes.remaining(), 1), bytes);
    }

    /**
     * Makes these steps the dataset, whose index is to have the given identity in the end.
     *
     * @param removal deletes the old dataset's other files, and the draft's index
     */
    void publish(MetadataObjects objects, String identity, Runnable removal) {
        StoredObject md = objects.metadata;
        StoredObject mmd = objects.formats;
        if (!objects.index.exists()) {
            objects.together(
                    () -> md.replace(StoredObject.newIdentity(), metadata),
                    () -> mmd.replace(StoredObject.newIdentity(), formats));
            objects.replaceIndex(identity, records);
            removal.run();
            return;
        }
        // Only a writer that had the dataset open can have a commit on its way.
        if (objects.isOpen()) {
            objects.claim();
        }
        long size = metadata.size();
        // The zeros keep a reader from counting the new steps as lost ones of the old dataset.
        long back = Math.max(md.size() + Long.BYTES, size);
        try (StagingBuffer movedMetadata = request.newStaging();
                StagingBuffer movedRecords = request.newStaging()) {
            move(back, movedMetadata, movedRecords);
            objects.together(
                    objects::claim,
                    () -> md.replace(
                            md.identity(), md.range(0, md.size()), ByteSource.zeros(back - md.size()), movedMetadata),
                    () -> mmd.replace(StoredObject.newIdentity(), formats, mmd.range(0, mmd.size())));
            objects.replaceIndex(StoredObject.newIdentity(), movedRecords);
        }
        objects.together(
                () -> md.replace(StoredObject.newIdentity(), metadata, md.range(size, md.size())),
                () -> mmd.replace(mmd.identity(), formats));
        objects.replaceIndex(identity, records);
        objects.together(() -> md.replace(md.identity(), md.range(0, size)), removal);
    }

    /** Copies the steps as they must be if their metadata begins at the given position. The checksums cover that. */
    private void move(long position, StagingBuffer movedMetadata, StagingBuffer movedRecords) {
        ByteBuilder block = new ByteBuilder();
        WriterMap map = null;
        for (long at = 0; at < records.size(); ) {
            long length = StepRecord.PREFIX
                    + records.range(at + 1, at + StepRecord.PREFIX).toBuffer().getLong();
            ByteBuffer bytes = records.range(at, at + length).toBuffer();
            at += length;
            if (bytes.get(0) == WriterMap.KIND) {
                map = new WriterMap(bytes);
            } else {
                StepRecord record =
                        new StepRecord(bytes, Objects.requireNonNull(map).writers());
                ByteBuffer stored = metadata.range(
                                record.metadataPosition(), record.metadataPosition() + record.metadataSize())
                        .toBuffer();
                bytes.putLong(StepRecord.PREFIX, position + record.metadataPosition());
                block.clear().put(stored.slice(0, stored.limit() - ChecksumTrailer.SIZE));
                Objects.requireNonNull(ChecksumTrailer.find(stored, 0)).seal(block, IndexHeader.create(), map, record);
                append(movedMetadata, block.view());
            }
            append(movedRecords, bytes.duplicate());
        }
    }

    @Override
    public void close() {
        try (formats;
                metadata) {
            records.close();
        }
    }
}

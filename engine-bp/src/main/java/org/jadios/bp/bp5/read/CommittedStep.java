package org.jadios.bp.bp5.read;

import java.util.Objects;
import org.jadios.DamagedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.ChecksumTrailer;
import org.jadios.bp.bp5.layout.IndexHeader;
import org.jadios.bp.bp5.layout.MetadataBytes;
import org.jadios.bp.bp5.layout.StepMetadata;
import org.jadios.bp.bp5.layout.StepRecord;
import org.jadios.bp.bp5.layout.WriterMap;
import org.jadios.storage.FilePool;

/**
 * One step as it is stored: its entries in the index, and its block.
 *
 * @param checked whether these matched the checksum in the block's trailer
 */
public record CommittedStep(
        long step, IndexHeader header, WriterMap map, StepRecord record, StepMetadata block, boolean checked) {
    /**
     * Reads a step. It passes as ADIOS2's, and so unchecked, only if it has no trailer <em>and</em> its map counts
     * aggregators: no single fault brings about both.
     */
    static CommittedStep read(Bp5Folder folder, FilePool files, Bp5StepIndex index, long step, boolean verify) {
        IndexHeader header = Objects.requireNonNull(index.header());
        WriterMap map = index.map(step);
        StepRecord record = index.record(step);
        if (verify && !record.isWellFormed()) {
            throw new DamagedException(
                    "%s, offset %s: the step's record is damaged".formatted(folder.index(), index.positionOf(step)));
        }
        MetadataBytes bytes = MetadataBytes.read(
                files, folder.metadata(), record.metadataPosition(), record.metadataSize(), header.order());
        StepMetadata block = StepMetadata.decode(bytes, map.writers());
        ChecksumTrailer trailer = block.trailer();
        boolean checked = verify && (trailer != null || map.isOurs());
        if (checked
                && (trailer == null
                        || trailer.step() != step
                        || !ChecksumTrailer.matches(bytes.buffer(), header, map, record))) {
            throw bytes.damaged(
                    0,
                    "these %s bytes of metadata, with the header and offset %s of %s, do not match their checksum"
                            .formatted(
                                    bytes.size(),
                                    index.positionOf(step),
                                    folder.index().name()));
        }
        return new CommittedStep(step, header, map, record, block, checked);
    }

    /** Returns the latest earlier step that may hold attributes, or -1. */
    long earlierAttributes() {
        ChecksumTrailer trailer = block.trailer();
        return checked && trailer != null ? Math.min(step - 1, trailer.earlierAttributes()) : step - 1;
    }
}

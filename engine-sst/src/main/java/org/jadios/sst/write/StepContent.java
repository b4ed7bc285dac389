package org.jadios.sst.write;

import java.util.List;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.sst.wire.RecordFormat;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of one committed step, as rank 0 keeps it for announcing to any reader.
 *
 * @param variables one record from each rank
 * @param formats those of the records
 * @param attributes a record of all attributes, which is the same object until one changes; null if there are none
 * @param metadataBytes about what its announcement takes of a reader's memory
 * @param load the share of its memory for queued steps that this one takes, on the rank where that is largest
 */
record StepContent(
        long number,
        List<MetadataBytes> variables,
        List<RecordFormat> formats,
        @Nullable MetadataBytes attributes,
        long metadataBytes,
        double load) {}

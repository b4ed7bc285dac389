package org.jadios.bp.bp5.record;

import java.util.Arrays;
import java.util.List;
import org.jadios.core.engine.StoredStep;
import org.jadios.storage.ByteBuilder;

/**
 * Decodes BP5 steps whose records come over a network and not from files. Each writer then has one run of data per step. So
 * in the {@link Bp5ChunkLocations} of such a step the subfile is the writer's rank, and the position is an offset in its data.
 */
public final class StreamedSteps {
    private final IndexHeader header;
    private final WriterMap map;
    private final StepRecord record;

    /** Prepares for the steps of a job of little-endian writers. */
    public StreamedSteps(int writers, boolean columnMajor) {
        int[] ranks = new int[writers];
        Arrays.setAll(ranks, rank -> rank);
        header = columnMajor ? IndexHeader.create().asColumnMajor() : IndexHeader.create();
        map = WriterMap.of(ranks, writers);
        record = StepRecord.append(new ByteBuilder(), 0, 0, new long[writers]);
    }

    /** Returns the step that has the given variable records, one from each writer. */
    public StoredStep decode(long step, List<MetadataBytes> records, FormatLookup formats) {
        StepMetadata metadata = new StepMetadata(records, List.of(), null);
        return new Bp5Step(
                new CommittedStep(step, header, map, record, metadata, new MetadataSample(0, 0, 0), false), formats);
    }
}

package org.jadios.bp.bp5.record;

/**
 * All that BP5 stores about one finished step apart from its array data: its entries in the index and its metadata,
 * split into records that are not decoded yet.
 *
 * @param checked whether these matched the checksum in the metadata's trailer
 */
public record CommittedStep(
        long step,
        IndexHeader header,
        WriterMap map,
        StepRecord record,
        StepMetadata block,
        MetadataSample sample,
        boolean checked) {

    /** Returns the latest earlier step that may hold attributes, or -1. */
    public long earlierAttributes() {
        ChecksumTrailer trailer = block.trailer();
        return checked && trailer != null ? Math.min(step - 1, trailer.earlierAttributes()) : step - 1;
    }
}

package org.jadios.bp.bp5.record;

/**
 * One step as it is stored: its entries in the index, and its block.
 *
 * @param checked whether these matched the checksum in the block's trailer
 */
public record CommittedStep(
        long step, IndexHeader header, WriterMap map, StepRecord record, StepMetadata block, boolean checked) {

    /** Returns the latest earlier step that may hold attributes, or -1. */
    public long earlierAttributes() {
        ChecksumTrailer trailer = block.trailer();
        return checked && trailer != null ? Math.min(step - 1, trailer.earlierAttributes()) : step - 1;
    }
}

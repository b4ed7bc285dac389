package org.jadios.bp.codec;

import java.nio.ByteOrder;
import org.jadios.DataType;

/**
 * What the container knows about a compressed block.
 *
 * @param count the block's extents, in the order in which the writer stored them
 * @param order the byte order of the decoded elements
 * @param writerMinorVersion 12 for ADIOS2 2.12, or -1 if it is not known
 */
@SuppressWarnings("ArrayRecordComponent")
public record BlockFacts(DataType<?, ?> type, int elementSize, long[] count, ByteOrder order, int writerMinorVersion) {}

package org.jadios.spark.read;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.read.InputPartition;
import org.jadios.QueryPart;

/**
 * All that the driver tells one task: the parts to read, which hold the places of their blocks.
 *
 * @param fileNumbers by step, where the two differ
 */
record ReadTask(List<QueryPart> parts, Map<Long, Long> fileNumbers) implements InputPartition {}

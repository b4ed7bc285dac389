/** Internal: storage over Hadoop's file systems, and the address of a dataset that driver and tasks share. */
@NullMarked
package org.jadios.spark.hadoop;

import org.jspecify.annotations.NullMarked;

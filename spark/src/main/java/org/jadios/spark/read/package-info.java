/** Internal: a dataset as a table, from its columns to the batches of its tasks. */
@NullMarked
package org.jadios.spark.read;

import org.jspecify.annotations.NullMarked;

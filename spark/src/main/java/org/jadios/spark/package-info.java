/** The classes by which Spark finds the data source {@code jadios}. */
@NullMarked
package org.jadios.spark;

import org.jspecify.annotations.NullMarked;

/** Internal, and outside the compatibility promise: stores a data frame as one step of joined arrays. */
@NullMarked
package org.jadios.spark.write;

import org.jspecify.annotations.NullMarked;

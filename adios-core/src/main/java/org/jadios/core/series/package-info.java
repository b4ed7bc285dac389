/** Datasets with a file for each step, such as {@code d_%T.bp}: reading, following, writing, rotation and restart. */
@NullMarked
package org.jadios.core.series;

import org.jspecify.annotations.NullMarked;

/** Internal: how time and memory grow with the job. */
@NullMarked
package org.jadios.benchmarks.scaling;

import org.jspecify.annotations.NullMarked;

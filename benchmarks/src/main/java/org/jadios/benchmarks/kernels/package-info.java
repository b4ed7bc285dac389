/** Internal: JMH benchmarks of the hot loops. */
@NullMarked
package org.jadios.benchmarks.kernels;

import org.jspecify.annotations.NullMarked;

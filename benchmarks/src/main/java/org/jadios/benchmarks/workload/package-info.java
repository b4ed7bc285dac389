/** Internal: what is written and read, described once for all contestants. */
@NullMarked
package org.jadios.benchmarks.workload;

import org.jspecify.annotations.NullMarked;

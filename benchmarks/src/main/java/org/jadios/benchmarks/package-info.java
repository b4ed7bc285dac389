/** Internal: the command {@code bin/bench}. */
@NullMarked
package org.jadios.benchmarks;

import org.jspecify.annotations.NullMarked;

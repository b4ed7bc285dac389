/** Internal: runs the contestants in turn, checks what they read, and reports. */
@NullMarked
package org.jadios.benchmarks.comparison;

import org.jspecify.annotations.NullMarked;

/** Internal: the code that benchmarks each Java implementation. It runs in child processes and times itself. */
@NullMarked
package org.jadios.benchmarks.driver;

import org.jspecify.annotations.NullMarked;

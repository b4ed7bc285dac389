/** Internal: the JVM contestants. Each runs in processes of its own and times itself. */
@NullMarked
package org.jadios.benchmarks.driver;

import org.jspecify.annotations.NullMarked;

/** Internal: the JVM contestants. Each runs in processes of its own and times itself. */
@NullMarked
package org.jadios.benchmarks.player;

import org.jspecify.annotations.NullMarked;

/** The writing side of SST, which keeps steps in memory and serves them to readers. */
@NullMarked
package org.jadios.sst.write;

import org.jspecify.annotations.NullMarked;
